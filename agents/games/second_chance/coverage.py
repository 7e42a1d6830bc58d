"""The features `coverage`: those of `lookahead`, and the squares that few cards can still cover.

A *ladder* counts cards for all squares at once: its step k is the board of the squares that more
than k cards can cover. Trained weights depend on these numbers and their order.
"""

import dataclasses
import math
from typing import Annotated

from runnerup.agents.games.second_chance import boards, lookahead, snug
from runnerup.agents.games.second_chance.features import empty_after_candidate
from runnerup.agents.games.second_chance.lookahead import CANDIDATES, LOOKAHEAD, MOST_EMPTY
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.basics import clear
from runnerup.envs.kernels.compiling import fast_kernel, long_loop_kernel
from runnerup.envs.kernels.vectors import lowest_bit
from runnerup.envs.second_chance.bitboards import TOP_SQUARES, WORDS
from runnerup.envs.second_chance.observe import COUNT_SCALE
from runnerup.envs.second_chance.placing import blocked_corners, free_corners
from runnerup.envs.second_chance.shapes import ORIENTATIONS
from runnerup.envs.second_chance.table import Setup

# One ladder counts all cards, and the next only the large ones.
OF_ALL, STEPS, LARGE = 8, 12, 4
FIRST = LOOKAHEAD.size


class Notes(lookahead.Notes):
    # The last axis is the candidate's.
    empty: Annotated[Ints, "i8", WORDS, CANDIDATES]
    covered: Annotated[Ints, "i8", WORDS, CANDIDATES]  # By one card.
    ladders: Annotated[Ints, "i8", STEPS, WORDS, CANDIDATES]


@fast_kernel
def describe(notes: Notes, setup: Setup, observation: Floats, actions: Ints, out: Floats) -> None:
    lookahead.describe(notes, setup, observation, actions, out)
    if boards.count(snug.empty_now(notes)) > MOST_EMPTY:
        return
    count = max(notes.count, 1)
    for place in range(count):
        notes.empty[0, place], notes.empty[1, place] = empty_after_candidate(notes, setup, place)
    for step in range(STEPS):
        clear(notes.ladders[step, 0])
        clear(notes.ladders[step, 1])
    for shape in range(setup.num_deck_shapes):
        copies = int(observation[notes.deck_at + shape] * COUNT_SCALE)
        if copies and cover(notes, setup, shape, count):
            for _ in range(copies):
                climb(notes, 0, OF_ALL, count)
                if setup.areas[shape] >= LARGE:
                    climb(notes, OF_ALL, STEPS, count)
    for place in range(count):
        left = boards.count((notes.empty[0, place], notes.empty[1, place]))
        for step in range(STEPS):
            often = boards.count((notes.ladders[step, 0, place], notes.ladders[step, 1, place]))
            out[place, FIRST + step] = math.sqrt(1 + left - often) - 1


@long_loop_kernel
def cover(notes: Notes, setup: Setup, shape: int, lanes: int) -> bool:
    """Note the squares that it can cover after each candidate. False if it has none now."""
    clear(notes.covered[0])
    clear(notes.covered[1])
    blocked, fits = blocked_corners(notes.grid, setup, shape), False
    for orientation in range(ORIENTATIONS):
        corners = free_corners(blocked, False, setup, shape, orientation)
        tile = snug.tile_at_origin(setup, shape, orientation)
        for word in range(WORDS):
            bits = corners[word]
            while bits:
                top, rest = snug.moved_to(tile, word * TOP_SQUARES + lowest_bit(bits))
                bits, fits = bits & (bits - 1), True
                for lane in range(lanes):
                    is_free = not (top & ~notes.empty[0, lane] | rest & ~notes.empty[1, lane])
                    notes.covered[0, lane] |= top if is_free else 0
                    notes.covered[1, lane] |= rest if is_free else 0
    return fits


@long_loop_kernel
def climb(notes: Notes, first: int, end: int, lanes: int) -> None:
    """Count one more card for the squares that it covers."""
    for word in range(WORDS):
        for step in range(end - 1, first, -1):
            for lane in range(lanes):
                below = notes.ladders[step - 1, word, lane]
                notes.ladders[step, word, lane] |= below & notes.covered[word, lane]
        for lane in range(lanes):
            notes.ladders[first, word, lane] |= notes.covered[word, lane]


COVERAGE = dataclasses.replace(LOOKAHEAD, describe=describe, notes=Notes, size=FIRST + STEPS)
