"""The best few actions that a heuristic has found so far."""

import dataclasses
from typing import Annotated

from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.compiling import kernel

LONGEST_SHORTLIST = 16


class Shortlist:
    capacity: Annotated[int, "i8"]
    count: Annotated[int, "i8"]
    actions: Annotated[Ints, "i8", LONGEST_SHORTLIST]  # Best first; of equals, the first offered.
    scores: Annotated[Floats, "f8", LONGEST_SHORTLIST]


@dataclasses.dataclass(frozen=True)
class SearchSettings:
    effort: int  # About 20 ms' worth. A rollout costs 1 for each seat, and a half of its own.
    candidates: int  # How many of the heuristic's best actions are compared.
    guided_steps: int  # After this many steps by the heuristic, a rollout goes on at random.


@kernel
def offer(shortlist: Shortlist, action: int, score: float) -> None:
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
