"""Where a tile fits in Second Chance, and drawing it there."""

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.second_chance.bitboards import (
    EightBoards,
    add_square,
    shifted_back_by_any,
    unpack,
)
from runnerup.envs.second_chance.shapes import ORIENTATIONS, SQUARES
from runnerup.envs.second_chance.table import NO_CARD, PLACE, SLOTS, START, Setup, Table


@fast_kernel
def card_in_slot(table: Table, setup: Setup, seat: int, slot: int) -> int:
    """The shape that a seat's actions in this slot place. A repeat of slot 0's counts as none."""
    if table.is_out[seat]:
        return NO_CARD
    if table.phase != PLACE:
        return int(table.own_cards[seat]) if slot == 0 else NO_CARD
    first, card = table.revealed[0], table.revealed[slot]
    is_repeat = slot > 0 and setup.first_congruent[card] == setup.first_congruent[first]
    return NO_CARD if is_repeat else int(card)


@fast_kernel
def blocked_corners(grid: Ints | tuple[int, int], setup: Setup, shape: int) -> EightBoards:
    """For each orientation, the corners from which the tile would cover a filled square."""
    return shifted_back_by_any(grid, setup.offsets[shape], setup.areas[shape])


@fast_kernel
def free_corners(
    blocked: EightBoards, at_start: bool, setup: Setup, shape: int, orientation: int
) -> tuple[int, int]:
    """The corners from which the tile covers only empty squares; at the start, the centre too."""
    allowed = (setup.corners_over_centre if at_start else setup.corners)[shape, orientation]
    return allowed[0] & ~blocked[0][orientation], allowed[1] & ~blocked[1][orientation]


@fast_kernel
def has_placement(table: Table, setup: Setup, seat: int) -> bool:
    for slot in range(SLOTS):
        shape = card_in_slot(table, setup, seat, slot)
        if shape != NO_CARD:
            blocked, any_free = blocked_corners(table.grids[seat], setup, shape), 0
            for orientation in range(ORIENTATIONS):
                top, bottom = free_corners(blocked, table.phase == START, setup, shape, orientation)
                any_free |= top | bottom
            if any_free:
                return True
    return False


@fast_kernel
def mark_placements(table: Table, setup: Setup, seat: int, mask: Bools) -> None:
    at_start = table.phase == START
    for slot in range(SLOTS):
        shape = card_in_slot(table, setup, seat, slot)
        if shape != NO_CARD:
            blocked = blocked_corners(table.grids[seat], setup, shape)
            for orientation in range(ORIENTATIONS):
                top, bottom = free_corners(blocked, at_start, setup, shape, orientation)
                unpack(top, bottom, mask, (slot * ORIENTATIONS + orientation) * SQUARES)


@fast_kernel
def draw_tile(table: Table, setup: Setup, seat: int, action: int) -> None:
    way, corner = divmod(action, SQUARES)
    slot, orientation = divmod(way, ORIENTATIONS)
    shape = card_in_slot(table, setup, seat, slot)
    for cell in range(setup.areas[shape]):
        square = int(corner) + int(setup.offsets[shape, cell, orientation])
        add_square(table.grids[seat], square)
        table.last_squares[seat, cell] = square
    table.num_filled[seat] += setup.areas[shape]
