"""Second Chance: leave the empty squares in one compact piece.

It takes the placements that leave the shortest border, and looks at those more closely.
"""

import math
from typing import Annotated

from runnerup.agents.games.second_chance import boards, snug
from runnerup.agents.notes import locate_fields
from runnerup.agents.shortlist import LONGEST_SHORTLIST, Heuristic, offer
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.second_chance.table import Setup

LOOKED_AT = 6
# In edges of border: solo, then with rivals. Fitted by random search, to leave few squares solo
# and to beat itself. Rivals' second chances use up the deck, so there big tiles are worth more.
LONE = 0.9, 0.85  # A square that only a card of one square can fill.
NARROW = -0.2, -0.4  # A dead end or a corridor is less bad than its long border says.
ROOMY = -0.15, 0.1  # A 3x3 block.
EMPTY = -0.1, 0.4
EMPTY_LOGARITHM = -3.0, -0.6


class Guide(snug.Finder):
    snug_actions: Annotated[Ints, "i8", LONGEST_SHORTLIST]


@fast_kernel
def suggest(guide: Guide, setup: Setup, observation: Floats, mask: Bools) -> None:
    wanted, mode = guide.capacity, int(setup.num_players > 1)
    guide.capacity = max(wanted, LOOKED_AT)
    snug.find(guide, setup, observation)
    found = guide.count
    for place in range(found):
        guide.snug_actions[place] = guide.actions[place]
    guide.capacity, guide.count = wanted, 0
    for place in range(found):
        action = guide.snug_actions[place]
        offer(guide, action, -trouble(snug.empty_after(guide, setup, action), mode))


@fast_kernel
def trouble(empty: boards.Board, mode: int) -> float:
    """How hard these squares will be to fill, in edges of border."""
    border, lone, dead_ends, corridors = boards.outline(empty)
    left = boards.count(empty)
    room = boards.count(boards.blocks(boards.blocks(empty)))
    ragged = (
        border + LONE[mode] * lone + NARROW[mode] * (dead_ends + corridors) + ROOMY[mode] * room
    )
    return ragged + EMPTY[mode] * left + EMPTY_LOGARITHM[mode] * math.log(1 + left)


HEURISTIC = Heuristic(
    suggest=suggest,
    guide=Guide,
    prepare=locate_fields,
    effort=2100,
    candidates=8,
    stops_at_reward=True,  # Solo sheets don't depend on each other.
)
