"""A match between two agents that stops as soon as one is significantly better."""

import dataclasses
from collections.abc import Callable

from runnerup.agents.match import Rotations
from runnerup.benchmarks.jobs.progress import share_of
from runnerup.benchmarks.jobs.workspace import Workspace
from runnerup.benchmarks.matches.duplicate import Match, play_matches
from runnerup.benchmarks.matches.summaries import Side
from runnerup.benchmarks.stats.intervals import LOOKS, sign_at_a_look
from runnerup.benchmarks.stats.tally import Tally


def play_until_clear(
    longest: Match, space: Workspace, on_progress: Callable[[float], None] | None
) -> tuple[Match, Tally, int]:
    """The match as far as it went, and 1 or -1 if the first or the second agent is better."""
    earlier: dict[tuple[int, int, int], Rotations] = {}
    for deals in [*(look for look in LOOKS if look < longest.deals), longest.deals]:
        match, progress = (
            dataclasses.replace(longest, deals=deals),
            share_of(on_progress, 0, deals / longest.deals),
        )
        (tally,) = play_matches([match], space, progress, earlier=earlier)
        first, second = (Side(match, tally, index).win_share() for index in range(2))
        if sign := sign_at_a_look(first - second):
            break
    return match, tally, sign
