"""A rule-based player for each game, in a module named after it.

Each is a kernel from an observation and a mask to scored actions. So it can't peek, and search
can roll out with it. A module has:

    Guide                                       a record: where fields lie, and scratch
    prepare(game, guide)                        fills it, once
    suggest(guide, setup, observation, mask)    calls `offer` for the actions worth a thought
    SEARCH                                      how search spends its budget on this game
"""

__all__: list[str] = []
