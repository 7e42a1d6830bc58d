"""Where a tile fits in Second Chance, and drawing it there."""

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.second_chance.bitboards import add_square, shifted_back, unpack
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
def free_corners(
    grid: Ints, at_start: bool, setup: Setup, shape: int, orientation: int
) -> tuple[int, int]:
    """The corners from which the tile covers only empty squares; at the start, the centre too."""
    allowed = setup.corners_over_centre if at_start else setup.corners
    top, bottom = allowed[shape, orientation, 0], allowed[shape, orientation, 1]
    if top | bottom:
        for cell in range(setup.areas[shape]):
            offset = int(setup.offsets[shape, orientation, cell])
            taken_top, taken_bottom = shifted_back(grid, offset)
            top &= ~taken_top
            bottom &= ~taken_bottom
    return top, bottom


@fast_kernel
def has_placement(table: Table, setup: Setup, seat: int) -> bool:
    for slot in range(SLOTS):
        shape = card_in_slot(table, setup, seat, slot)
        for orientation in range(0 if shape == NO_CARD else ORIENTATIONS):
            top, bottom = free_corners(
                table.grids[seat], table.phase == START, setup, shape, orientation
            )
            if top | bottom:
                return True
    return False


@fast_kernel
def mark_placements(table: Table, setup: Setup, seat: int, mask: Bools) -> None:
    for slot in range(SLOTS):
        shape = card_in_slot(table, setup, seat, slot)
        for orientation in range(0 if shape == NO_CARD else ORIENTATIONS):
            top, bottom = free_corners(
                table.grids[seat], table.phase == START, setup, shape, orientation
            )
            if top | bottom:
                unpack(top, bottom, mask, (slot * ORIENTATIONS + orientation) * SQUARES)


@fast_kernel
def draw_tile(table: Table, setup: Setup, seat: int, action: int) -> None:
    way, corner = divmod(action, SQUARES)
    slot, orientation = divmod(way, ORIENTATIONS)
    shape = card_in_slot(table, setup, seat, slot)
    for cell in range(setup.areas[shape]):
        square = int(corner) + int(setup.offsets[shape, orientation, cell])
        add_square(table.grids[seat], square)
        table.last_squares[seat, cell] = square
    table.num_filled[seat] += setup.areas[shape]
