"""Finding, from an observation, the placements that leave the shortest border."""

from typing import Annotated

from runnerup.agents.games.second_chance import boards
from runnerup.agents.games.second_chance.boards import Board
from runnerup.agents.shortlist import Shortlist, offer
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.vectors import lowest_bit
from runnerup.envs.second_chance.bitboards import TOP_SQUARES, WORDS
from runnerup.envs.second_chance.observe import SHAPE_SCALE
from runnerup.envs.second_chance.placing import blocked_corners, free_corners
from runnerup.envs.second_chance.shapes import ORIENTATIONS, SQUARES
from runnerup.envs.second_chance.table import NO_CARD, SLOTS, START, Setup


class Finder(Shortlist):
    phase_at: Annotated[int, "i8"]
    slots_at: Annotated[int, "i8"]
    grids_at: Annotated[int, "i8"]
    grid: Annotated[Ints, "i8", WORDS]
    slots: Annotated[Ints, "i8", SLOTS]


@fast_kernel
def find(finder: Finder, setup: Setup, observation: Floats) -> None:
    """Offer every legal placement, scored by how much border it takes away."""
    finder.grid[0] = pack(observation[finder.grids_at :], TOP_SQUARES)
    finder.grid[1] = pack(observation[finder.grids_at + TOP_SQUARES :], SQUARES - TOP_SQUARES)
    at_start = observation[finder.phase_at + START] > 0
    sides = boards.neighbours(empty_now(finder))
    for slot in range(SLOTS):
        finder.slots[slot] = shape = int(observation[finder.slots_at + slot] * SHAPE_SCALE)
        if shape == NO_CARD:
            continue
        # A tile takes away the border that it touches, and adds the rest of its own.
        own_border = boards.outline(tile_at_origin(setup, shape, 0))[0]
        most_saved = 8 * int(setup.areas[shape]) - own_border
        blocked = blocked_corners(finder.grid, setup, shape)
        for orientation in range(ORIENTATIONS):
            corners = free_corners(blocked, at_start, setup, shape, orientation)
            tile = tile_at_origin(setup, shape, orientation)
            for word in range(WORDS):
                bits = corners[word]
                while bits:
                    corner = word * TOP_SQUARES + lowest_bit(bits)
                    bits &= bits - 1
                    open_sides = count_open_sides(moved_to(tile, corner), sides)
                    action = (slot * ORIENTATIONS + orientation) * SQUARES + corner
                    offer(finder, action, float(most_saved - 2 * open_sides))


@fast_kernel
def count_open_sides(tile: Board, sides: tuple[Board, Board, Board, Board]) -> int:
    """The sides of the tile's squares that face a square which is empty now."""
    total = 0
    for side in sides:
        total += boards.count(boards.both(tile, side))
    return total


@fast_kernel
def pack(squares: Floats, count: int) -> int:
    word = 0
    for square in range(count):
        word |= int(squares[square] > 0) << square
    return word


@fast_kernel
def empty_now(finder: Finder) -> Board:
    return boards.without(boards.ALL, (finder.grid[0], finder.grid[1]))


@fast_kernel
def empty_after(finder: Finder, setup: Setup, action: int) -> Board:
    way, corner = divmod(action, SQUARES)
    tile = tile_at_origin(setup, finder.slots[way // ORIENTATIONS], way % ORIENTATIONS)
    return boards.without(empty_now(finder), moved_to(tile, corner))


@fast_kernel
def tile_at_origin(setup: Setup, shape: int, orientation: int) -> Board:
    word = 0
    for cell in range(setup.areas[shape]):
        word |= 1 << int(setup.offsets[shape, cell, orientation])
    return word, 0


@fast_kernel
def moved_to(tile: Board, corner: int) -> Board:
    if corner >= TOP_SQUARES:
        return 0, tile[0] << (corner - TOP_SQUARES)
    return boards.shifted_on(tile, corner)
