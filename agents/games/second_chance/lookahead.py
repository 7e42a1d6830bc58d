"""The features `lookahead`: 32 placements, and how well each card of the deck would fit after each.

A tile's *snugness* is the share of its border that touches filled squares or the edge. Every
placement of every card is tried after all candidates at once, in loops that become vector
instructions. Trained weights depend on these numbers and their order.
"""

import math
from typing import Annotated

from runnerup.agents.games.second_chance import boards, snug
from runnerup.agents.games.second_chance.features import (
    OUTLINE,
    REGIONS,
    SIZES,
    empty_after_candidate,
    list_candidates,
    write_deck,
    write_outline,
    write_regions,
)
from runnerup.agents.policies.features import Features
from runnerup.agents.policies.soft import soft_sign
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.basics import clear, fill
from runnerup.envs.kernels.compiling import fast_kernel, long_loop_kernel
from runnerup.envs.kernels.vectors import lowest_bit
from runnerup.envs.second_chance.bitboards import TOP_SQUARES, WORDS
from runnerup.envs.second_chance.observe import COUNT_SCALE, EMPTY_SCALE, SHEET_SCALE
from runnerup.envs.second_chance.placing import blocked_corners, free_corners
from runnerup.envs.second_chance.shapes import ORIENTATIONS, SIDE, SQUARES
from runnerup.envs.second_chance.table import LARGEST_TILE, NO_CARD, SLOTS, Setup

CANDIDATES, MOST_CANDIDATES = 32, 128
MOST_EMPTY = 45  # On an emptier grid all cards fit, in so many ways that trying them is slow.
NO_FIT = 4 * LARGEST_TILE + 1  # More than the sides of any tile's squares.
FILLED = NO_FIT + 4
# Sums over the cards that fit. The first two are by area.
FITTING, SNUG = 0, SIZES
CARDS, AREA, FREEDOM, FILLING, SNUG_AREA, VERY_SNUG_AREA, SUMS = range(2 * SIZES, 2 * SIZES + 7)
FITS, DECK, RIVALS = OUTLINE + REGIONS, OUTLINE + REGIONS + SUMS + 2, 9


class Notes(snug.Finder):
    actions: Annotated[Ints, "i8", MOST_CANDIDATES]
    scores: Annotated[Floats, "f8", MOST_CANDIDATES]
    deck_at: Annotated[int, "i8"]
    empty_at: Annotated[int, "i8"]
    out_at: Annotated[int, "i8"]
    sheet_at: Annotated[int, "i8"]
    # The last axis is the candidate's.
    open_sides: Annotated[Ints, "i2", SQUARES, MOST_CANDIDATES]  # Of an empty square.
    tried: Annotated[Ints, "i2", MOST_CANDIDATES]  # Their sum over one placement.
    fewest: Annotated[Ints, "i2", MOST_CANDIDATES]  # Over one card's placements.
    ways: Annotated[Ints, "i2", MOST_CANDIDATES]
    sums: Annotated[Floats, "f4", SUMS, MOST_CANDIDATES]


@fast_kernel
def describe(notes: Notes, setup: Setup, observation: Floats, actions: Ints, out: Floats) -> None:
    count, lanes = list_candidates(notes, setup, observation, actions), len(actions)
    deck, before = observation[notes.deck_at :], snug.empty_now(notes)
    cards = write_deck(setup, deck, out[0, DECK:])
    looks_ahead = boards.count(before) <= MOST_EMPTY
    if looks_ahead:
        try_deck(notes, setup, observation, lanes)
    for place in range(count):
        empty, row = empty_after_candidate(notes, setup, place), out[place]
        write_outline(empty, before, row)
        write_regions(empty, row[OUTLINE:])
        if looks_ahead:
            write_fits(notes, place, max(cards, 1.0), row[FITS:])
        for shared in range(DECK, DECK + SIZES + 1):
            row[shared] = out[0, shared]
        write_rivals(notes, setup, observation, boards.count(empty), row[DECK + SIZES + 1 :])


@fast_kernel
def try_deck(notes: Notes, setup: Setup, observation: Floats, lanes: int) -> None:
    note_open_sides(notes, setup, observation[notes.grids_at :], lanes)
    for index in range(SUMS):
        clear(notes.sums[index, :lanes])
    for shape in range(setup.num_deck_shapes):
        copies = observation[notes.deck_at + shape] * COUNT_SCALE
        if copies and try_card(notes, setup, shape, lanes):
            add_card(notes, setup, shape, copies, lanes)


@fast_kernel
def note_open_sides(notes: Notes, setup: Setup, grid: Floats, lanes: int) -> None:
    for square in range(SQUARES):
        fill(notes.open_sides[square, :lanes], FILLED if grid[square] else 0)
    for square in range(SQUARES):
        if not grid[square]:
            add_to_neighbours(notes, square, 0, lanes, 1)
    for place in range(notes.count):
        way, corner = divmod(notes.actions[place], SQUARES)
        shape = notes.slots[way // ORIENTATIONS]
        for cell in range(setup.areas[shape]):
            square = corner + setup.offsets[shape, cell, way % ORIENTATIONS]
            notes.open_sides[square, place] = FILLED
            add_to_neighbours(notes, square, place, place + 1, -1)


@long_loop_kernel
def add_to_neighbours(notes: Notes, square: int, first: int, end: int, change: int) -> None:
    row, column = divmod(square, SIDE)
    for step, exists in (
        (-SIDE, row > 0),
        (SIDE, row < SIDE - 1),
        (-1, column > 0),
        (1, column < SIDE - 1),
    ):
        for lane in range(first, end if exists else first):
            notes.open_sides[square + step, lane] += change


@long_loop_kernel
def try_card(notes: Notes, setup: Setup, shape: int, lanes: int) -> bool:
    """Note its ways to fit after each candidate, and the snuggest. False if it has none now."""
    fill(notes.fewest[:lanes], NO_FIT)
    clear(notes.ways[:lanes])
    blocked, fits = blocked_corners(notes.grid, setup, shape), False
    for orientation in range(ORIENTATIONS):
        corners = free_corners(blocked, False, setup, shape, orientation)
        for word in range(WORDS):
            bits = corners[word]
            while bits:
                corner = word * TOP_SQUARES + lowest_bit(bits)
                bits, fits = bits & (bits - 1), True
                clear(notes.tried[:lanes])
                for cell in range(setup.areas[shape]):
                    square = corner + setup.offsets[shape, cell, orientation]
                    for lane in range(lanes):
                        notes.tried[lane] += notes.open_sides[square, lane]
                for lane in range(lanes):
                    notes.fewest[lane] = min(notes.fewest[lane], notes.tried[lane])
                    notes.ways[lane] += notes.tried[lane] < NO_FIT
    return fits


@long_loop_kernel
def add_card(notes: Notes, setup: Setup, shape: int, copies: float, lanes: int) -> None:
    area, border = setup.areas[shape], boards.outline(snug.tile_at_origin(setup, shape, 0))[0]
    size, sums = min(area, SIZES) - 1, notes.sums
    for lane in range(lanes):
        fitting = copies * (notes.ways[lane] > 0)
        snugness = (4 * area - notes.fewest[lane]) / border
        sums[FITTING + size, lane] += 6 * fitting
        sums[SNUG + size, lane] += 12 * fitting * snugness**2
        sums[CARDS, lane] += 2 * fitting
        sums[AREA, lane] += fitting * area / 2
        sums[FREEDOM, lane] += copies * math.sqrt(math.sqrt(notes.ways[lane]))
        sums[FILLING, lane] += 4 * fitting * area * (snugness == 1)
        sums[SNUG_AREA, lane] += fitting * area * snugness
        sums[VERY_SNUG_AREA, lane] += 2 * fitting * area * snugness**4


@fast_kernel
def write_fits(notes: Notes, place: int, cards: float, out: Floats) -> None:
    for index in range(SUMS):
        out[index] = notes.sums[index, place] / cards
    out[SUMS], out[SUMS + 1] = 1, 2 * (1 - out[CARDS] / 2) ** 3  # Three misses put one out.


@fast_kernel
def write_rivals(notes: Notes, setup: Setup, observation: Floats, own: int, out: Floats) -> None:
    """One's empty squares against those of the best two who are in, and the best who is out."""
    out[0] = 3 / (1 + own)
    if setup.num_players == 1:  # The critic needs the sheets that are to come instead.
        out[1] = setup.num_sheets - observation[notes.sheet_at] * SHEET_SCALE
        return
    best = next_best = best_out = float(SQUARES)
    for rival in range(1, setup.num_players):
        left = observation[notes.empty_at + rival] * EMPTY_SCALE
        if observation[notes.out_at + rival]:
            best_out = min(best_out, left)
            out[1] += 1 / 2
        else:
            best, next_best = min(best, left), min(next_best, max(best, left))
    out[2], out[3] = 2 * soft_sign(best - own, 6), 2 * soft_sign(next_best - own, 6)
    out[4], out[5] = 2 * soft_sign(best_out - own, 3), best_out < SQUARES
    out[6], out[7] = 8 / (4 + best), 8 / (4 + best_out)
    for slot in range(SLOTS):  # What they may gain in this step.
        if notes.slots[SLOTS - 1] != NO_CARD != notes.slots[slot]:
            out[8] = max(out[8], setup.areas[notes.slots[slot]] / 4)


LOOKAHEAD = Features(
    describe=describe, notes=Notes, size=DECK + SIZES + 1 + RIVALS, groups=CANDIDATES
)
