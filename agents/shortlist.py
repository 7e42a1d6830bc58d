"""What a heuristic is: a kernel that offers scored actions to a shortlist."""

import dataclasses
from collections.abc import Callable
from typing import Annotated, Any

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.compiling import fast_kernel

LONGEST_SHORTLIST = 16


class Shortlist:
    """The best actions that a heuristic has offered. A subclass may add fields for its own use."""

    capacity: Annotated[int, "i8"]
    count: Annotated[int, "i8"]
    actions: Annotated[Ints, "i8", LONGEST_SHORTLIST]  # Best first; of equals, the first offered.
    scores: Annotated[Floats, "f8", LONGEST_SHORTLIST]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Heuristic:
    """A rule-based player. It reads only an observation, so it can't peek at hidden cards.

    Attributes:
        suggest: a kernel `(guide, setup, observation, mask)` that calls `offer` at least once.
        guide: the record that it gets as `guide`: `Shortlist`, or a subclass.
        prepare: `(game, guide)` fills that subclass's own fields, once, in Python.
        effort: the default budget of `search`. A rollout costs 1 for each seat, and a half more.
        candidates: how many of the heuristic's best actions `search` compares, from 2 to 16.
        guided_steps: after this many steps by the heuristic, a rollout goes on at random.
        stops_at_reward: a rollout ends at the seat's next reward, and not at the end of the game.
    """

    suggest: Callable[[Any, Any, Floats, Bools], None]
    guide: type = Shortlist
    prepare: Callable[[Game, Any], None] | None = None
    effort: int = 2500
    candidates: int = 8
    guided_steps: int = 1000
    stops_at_reward: bool = False

    def __post_init__(self) -> None:
        checks.integer("a heuristic's candidates", self.candidates, 2, LONGEST_SHORTLIST)


@fast_kernel
def offer(shortlist: Shortlist, action: int, score: float) -> None:
    """Put a legal action on the shortlist, if its score is among the highest so far."""
    place = shortlist.count
    if place < shortlist.capacity:
        shortlist.count += 1
    elif score > shortlist.scores[place - 1]:
        place -= 1
    else:
        return
    while place > 0 and score > shortlist.scores[place - 1]:
        shortlist.actions[place] = shortlist.actions[place - 1]
        shortlist.scores[place] = shortlist.scores[place - 1]
        place -= 1
    shortlist.actions[place], shortlist.scores[place] = action, score
