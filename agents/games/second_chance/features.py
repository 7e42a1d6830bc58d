"""What a policy is told about each of Second Chance's most promising placements.

Trained weights depend on these numbers and their order: they are part of the weights' format.
"""

import math
from typing import Annotated

from runnerup.agents.games.second_chance import boards, snug
from runnerup.agents.games.second_chance.boards import Board
from runnerup.agents.policies.features import Features
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.second_chance.observe import COUNT_SCALE, EMPTY_SCALE, SHEET_SCALE
from runnerup.envs.second_chance.placing import blocked_corners, free_corners
from runnerup.envs.second_chance.shapes import ORIENTATIONS, SQUARES
from runnerup.envs.second_chance.table import Setup

CANDIDATES = 12
SIZES = 7  # Cards and regions are grouped by area, up to this.
OUTLINE, REGIONS, FITS, CONTEXT = 10, SIZES + 1, SIZES + 4, SIZES + 6
NUM_FEATURES = OUTLINE + REGIONS + FITS + CONTEXT


class Describer(snug.Finder):
    deck_at: Annotated[int, "i8"]
    empty_at: Annotated[int, "i8"]
    out_at: Annotated[int, "i8"]
    sheet_at: Annotated[int, "i8"]


@fast_kernel
def describe(
    describer: Describer, setup: Setup, observation: Floats, actions: Ints, features: Floats
) -> None:
    """A seat with no placement gets `wait`, with the features of its board as it is."""
    for place in range(list_candidates(describer, setup, observation, actions)):
        empty, out = empty_after_candidate(describer, setup, place), features[place]
        write_outline(empty, snug.empty_now(describer), out)
        write_regions(empty, out[OUTLINE:])
        write_fits(describer, setup, observation, empty, out[OUTLINE + REGIONS :])
        write_context(describer, setup, observation, empty, out[OUTLINE + REGIONS + FITS :])


@fast_kernel
def list_candidates(finder: snug.Finder, setup: Setup, observation: Floats, actions: Ints) -> int:
    """The placements that leave the shortest border, or else `wait`. Returns how many."""
    finder.capacity, finder.count, actions[0, 0] = len(actions), 0, setup.wait_action
    snug.find(finder, setup, observation)
    for place in range(finder.count):
        actions[place, 0] = finder.actions[place]
    return max(finder.count, 1)


@fast_kernel
def empty_after_candidate(finder: snug.Finder, setup: Setup, place: int) -> Board:
    if finder.count == 0:
        return snug.empty_now(finder)
    return snug.empty_after(finder, setup, finder.actions[place])


@fast_kernel
def write_outline(empty: Board, before: Board, out: Floats) -> None:
    border, lone, dead_ends, corridors = boards.outline(empty)
    left, blocks = boards.count(empty), boards.blocks(empty)
    out[0] = left / 32
    out[1] = math.log(1 + left) / 2
    out[2] = (boards.count(before) - left) / 4
    out[3] = (border - boards.outline(before)[0]) / 4
    out[4] = (border - 4 * math.sqrt(left)) / 8  # Beyond a square's.
    out[5], out[6], out[7] = lone / 2, dead_ends / 2, corridors / 2
    out[8] = (left - boards.count(blocks)) / 8
    out[9] = math.log(1 + boards.count(boards.blocks(blocks)))


@fast_kernel
def write_regions(empty: Board, out: Floats) -> None:
    """How many regions there are of each area; and the squares outside the largest one."""
    left, largest = boards.count(empty), 0
    while empty[0] | empty[1]:
        region = boards.first_region(empty)
        out[min(boards.count(region), SIZES) - 1] += 1
        largest = max(largest, boards.count(region))
        empty = boards.without(empty, region)
    out[SIZES] = (left - largest) / 4


@fast_kernel
def write_fits(
    describer: Describer, setup: Setup, observation: Floats, empty: Board, out: Floats
) -> None:
    """How many of the deck's cards of each area would fit; and how well they do on the whole."""
    grid = boards.without(boards.ALL, empty)
    cards = fitting = area = freedom = filling = 0.0
    for shape in range(setup.num_deck_shapes):
        copies = observation[describer.deck_at + shape] * COUNT_SCALE
        cards += copies
        ways = count_ways(grid, setup, shape) if copies else 0
        if ways:
            out[min(setup.areas[shape], SIZES) - 1] += copies / 4
            fitting += copies
            area += copies * setup.areas[shape]
            freedom += copies * math.sqrt(math.sqrt(ways))
            filling += copies * (setup.areas[shape] == boards.count(empty))
    cards = max(cards, 1.0)
    out[SIZES], out[SIZES + 1] = 2 * fitting / cards, area / cards / 2
    out[SIZES + 2], out[SIZES + 3] = freedom / cards, 4 * filling / cards


@fast_kernel
def count_ways(grid: Board, setup: Setup, shape: int) -> int:
    blocked, ways = blocked_corners(grid, setup, shape), 0
    for orientation in range(ORIENTATIONS):
        ways += boards.count(free_corners(blocked, False, setup, shape, orientation))
    return ways


@fast_kernel
def write_deck(setup: Setup, deck: Floats, out: Floats) -> float:
    """Its cards of each area, and in all. Returns their number."""
    cards = 0.0
    for shape in range(setup.num_deck_shapes):
        out[min(setup.areas[shape], SIZES) - 1] += deck[shape] * COUNT_SCALE / 4
        cards += deck[shape] * COUNT_SCALE
    out[SIZES] = cards / 16
    return cards


@fast_kernel
def write_context(
    describer: Describer, setup: Setup, observation: Floats, empty: Board, out: Floats
) -> None:
    """The deck's cards of each area, and how the rivals stand, or how many sheets are to come."""
    write_deck(setup, observation[describer.deck_at :], out)
    best_in = best_out = float(SQUARES)
    for rival in range(1, setup.num_players):
        left = observation[describer.empty_at + rival] * EMPTY_SCALE
        if observation[describer.out_at + rival]:
            best_out = min(best_out, left)
            out[SIZES + 1] += 1 / 2
        else:
            best_in = min(best_in, left)
    own = boards.count(empty)
    out[SIZES + 2] = max(-2.0, min((best_in - own) / 4, 2.0))
    out[SIZES + 3] = max(-2.0, min((best_out - own) / 4, 2.0))
    out[SIZES + 4] = best_out < SQUARES
    if setup.num_players == 1:
        out[SIZES + 5] = setup.num_sheets - observation[describer.sheet_at] * SHEET_SCALE


PLACEMENTS = Features(describe=describe, notes=Describer, size=NUM_FEATURES, groups=CANDIDATES)
