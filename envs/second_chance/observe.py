"""What a seat sees of Second Chance: all but the deck's order, so a critic sees what seat 0 does.

Each kernel writes its fields in the order of the layout, from `at` on, and returns where it ended.
"""

from runnerup.base.arrays import Floats
from runnerup.envs.core.layout import Field, Layout
from runnerup.envs.kernels.basics import seat_after
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.vectors import write_bits, write_scaled
from runnerup.envs.second_chance.bitboards import unpack
from runnerup.envs.second_chance.placing import card_in_slot
from runnerup.envs.second_chance.rules import empty_squares
from runnerup.envs.second_chance.shapes import LARGEST_SIDE, SIDE, SQUARES
from runnerup.envs.second_chance.table import (
    LARGEST_TILE,
    NO_CARD,
    SECOND_CHANCE,
    SLOTS,
    Setup,
    Table,
)

PHASES = SECOND_CHANCE + 1
SEAT_FIELDS = 4  # From `empty` to `own_cards`.
SHAPE_SCALE = 64
SQUARE_SCALE = 64
EMPTY_SCALE = 32
COUNT_SCALE = 2
SHEET_SCALE = 4


def observation_layout(setup: Setup) -> Layout:
    players, sheets = int(setup.num_players), int(setup.num_sheets)

    def shapes(count: int, meaning: str, axes: tuple[str, ...]) -> Field:
        return Field((count,), meaning, NO_CARD, int(setup.num_shapes) - 1, SHAPE_SCALE, axes=axes)

    solo = {
        "sheet": Field(
            (1,), "this sheet's number, from 1", 0, sheets, SHEET_SCALE, axes=("value",)
        ),
        "past_empty": Field(
            (sheets,),
            "each finished sheet's empty squares",
            0,
            SQUARES,
            EMPTY_SCALE,
            axes=("sheet",),
        ),
    }
    return Layout(
        seat=Field((players,), "one-hot: this seat's number", axes=("seat_number",)),
        phase=Field((PHASES,), "one-hot: start, place, second chance", axes=("phase",)),
        slots=shapes(
            SLOTS, "the shape that this seat's actions place, by slot; else -1", axes=("slot",)
        ),
        tiles=Field(
            (SLOTS, LARGEST_SIDE, LARGEST_SIDE),
            "those shapes, drawn in orientation 0",
            axes=("slot", "tile_row", "tile_column"),
        ),
        grids=Field((players, SIDE, SIDE), "1 for a filled square", axes=("seat", "row", "column")),
        empty=Field(
            (players,), 'empty squares, less one for a "1"', 0, SQUARES, EMPTY_SCALE, axes=("seat",)
        ),
        out=Field((players,), "1 for a seat that has dropped out", axes=("seat",)),
        ones=Field((players,), '1 for a seat that wrote a "1"', axes=("seat",)),
        own_cards=shapes(
            players, "the shape of each starting tile or second chance; else -1", axes=("seat",)
        ),
        last_squares=Field(
            (players, int(setup.largest_tile)),
            "the squares filled in the last step, ascending; then -1",
            -1,
            SQUARES - 1,
            SQUARE_SCALE,
            axes=("seat", "tile_square"),
        ),
        revealed=shapes(SLOTS, "the shapes of this round's cards; -1 at the start", axes=("slot",)),
        deck=Field(
            (int(setup.num_deck_shapes),),
            "cards left in the deck, by shape",
            high=int(setup.deck.max()),
            scale=COUNT_SCALE,
            axes=("shape",),
        ),
        **(solo if players == 1 else {}),
    )


def state_layout(setup: Setup) -> Layout:
    return observation_layout(setup)


@fast_kernel
def for_seat(table: Table, setup: Setup, seat: int, out: Floats) -> None:
    out[seat] = 1
    out[setup.num_players + table.phase] = 1
    at = write_slots(table, setup, seat, out, setup.num_players + PHASES)
    at = write_seats(table, setup, seat, out, at)
    write_scaled(out, at, table.revealed, 0, SLOTS, SHAPE_SCALE)
    at += SLOTS
    write_scaled(out, at, table.in_deck, 0, setup.num_deck_shapes, COUNT_SCALE)
    at += setup.num_deck_shapes
    if setup.num_players == 1:
        out[at] = (table.sheets_done + 1) / SHEET_SCALE
        for sheet in range(table.sheets_done):
            out[at + 1 + sheet] = table.past_empty[sheet] / EMPTY_SCALE


@fast_kernel
def for_critic(table: Table, setup: Setup, out: Floats) -> None:
    for_seat(table, setup, 0, out)


@fast_kernel
def write_slots(table: Table, setup: Setup, seat: int, out: Floats, at: int) -> int:
    for slot in range(SLOTS):
        shape = card_in_slot(table, setup, seat, slot)
        out[at + slot] = shape / SHAPE_SCALE
        bitmap = 0 if shape == NO_CARD else setup.bitmaps[shape]
        write_bits(out, at + SLOTS + slot * LARGEST_TILE, bitmap, LARGEST_TILE)
    return at + SLOTS * (1 + LARGEST_TILE)


@fast_kernel
def write_seats(table: Table, setup: Setup, seat: int, out: Floats, at: int) -> int:
    players, cells = setup.num_players, setup.largest_tile
    facts = at + players * SQUARES
    last_squares = facts + players * SEAT_FIELDS
    for offset in range(players):
        other = seat_after(seat, offset, players)
        unpack(table.grids[other, 0], table.grids[other, 1], out, at + offset * SQUARES)
        out[facts + offset] = empty_squares(table, other) / EMPTY_SCALE
        out[facts + players + offset] = table.is_out[other]
        out[facts + 2 * players + offset] = table.ones[other]
        out[facts + 3 * players + offset] = table.own_cards[other] / SHAPE_SCALE
        squares = table.last_squares[other]
        write_scaled(out, last_squares + offset * cells, squares, 0, cells, SQUARE_SCALE)
    return last_squares + players * cells
