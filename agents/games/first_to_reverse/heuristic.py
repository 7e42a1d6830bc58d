"""First to Reverse: be as near the finish as possible, on the way out as well as back."""

from typing import Annotated

from runnerup.agents.games.first_to_reverse.throws import CHANCES, FIRST_THROW, ROLLS
from runnerup.agents.shortlist import Heuristic, Shortlist, offer
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.first_to_reverse.observe import (
    RETURNING,
    ROLL,
    ROLL_SCALE,
    SEAT,
    SPACE_SCALE,
    SPACES,
)
from runnerup.envs.first_to_reverse.rules import MOVE, REROLL, SEATS, Setup, is_blocked, landing
from runnerup.envs.kernels.compiling import fast_kernel


class Guide(Shortlist):
    spaces: Annotated[Ints, "i8", SEATS]  # One's own first.


@fast_kernel
def suggest(guide: Guide, setup: Setup, observation: Floats, mask: Bools) -> None:
    seat = 0
    for pawn in range(SEATS):
        guide.spaces[pawn] = observation[SPACES + pawn] * SPACE_SCALE
        seat += pawn * int(observation[SEAT + pawn])
    turnaround, returning = setup.turnarounds[seat], int(observation[RETURNING])
    roll = int(observation[ROLL] * ROLL_SCALE)
    offer(guide, MOVE, -float(space_after(guide, roll, turnaround, returning)))
    if mask[REROLL]:
        expected = 0.0
        for throw in range(FIRST_THROW[seat], FIRST_THROW[seat + 1]):
            expected += CHANCES[throw] * space_after(guide, ROLLS[throw], turnaround, returning)
        offer(guide, REROLL, -expected)


@fast_kernel
def space_after(guide: Guide, roll: int, turnaround: int, returning: int) -> int:
    target = landing(guide.spaces[0], roll, turnaround, returning)
    return int(guide.spaces[0]) if is_blocked(guide.spaces, 0, target) else target


HEURISTIC = Heuristic(suggest=suggest, guide=Guide, effort=31_500, candidates=2)
