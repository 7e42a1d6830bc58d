"""Second Chance's records, and the numbers that its rules share.

A card is held as the number of its *shape*: the deck's spellings first, then the starting tiles'.
An action is `(slot * 8 + orientation) * 81 + corner`. The slots are the two revealed cards, or
else slot 0 is the seat's own card. The corner is the top left square of the tile's box.
"""

from typing import Annotated

from runnerup.base.arrays import Ints
from runnerup.envs.kernels.tables import MAX_PLAYERS, BaseSetup, BaseTable
from runnerup.envs.second_chance.bitboards import WORDS
from runnerup.envs.second_chance.shapes import LARGEST_SIDE, ORIENTATIONS, SQUARES

SLOTS = 2
NUM_MOVES = SLOTS * ORIENTATIONS * SQUARES
MOST_CARDS = 100
MOST_SHAPES = 2 * MOST_CARDS
LARGEST_TILE = LARGEST_SIDE * LARGEST_SIDE
MOST_SHEETS = 10
SOLO_TARGET = 10
NO_CARD = NO_SQUARE = -1
START, PLACE, SECOND_CHANCE = range(3)  # Phases.
STARTING_TILES, DECK, REDRAW = range(3)  # Random streams.


class Setup(BaseSetup):
    num_sheets: Annotated[int, "i8"]
    num_shapes: Annotated[int, "i8"]
    num_deck_shapes: Annotated[int, "i8"]
    largest_tile: Annotated[int, "i8"]
    # How many cards of each shape.
    deck: Annotated[Ints, "i2", MOST_CARDS]
    starting_tiles: Annotated[Ints, "i2", MOST_SHAPES]
    # By shape, and by orientation.
    first_congruent: Annotated[Ints, "i2", MOST_SHAPES]
    areas: Annotated[Ints, "i2", MOST_SHAPES]
    bitmaps: Annotated[Ints, "i4", MOST_SHAPES]  # Orientation 0 in a box of 5x5, as bits.
    offsets: Annotated[Ints, "i1", MOST_SHAPES, LARGEST_TILE, ORIENTATIONS]
    corners: Annotated[Ints, "i8", MOST_SHAPES, ORIENTATIONS, WORDS]
    corners_over_centre: Annotated[Ints, "i8", MOST_SHAPES, ORIENTATIONS, WORDS]


class Table(BaseTable):
    grids: Annotated[Ints, "i8", MAX_PLAYERS, WORDS]  # The filled squares.
    phase: Annotated[int, "i2"]
    revealed: Annotated[Ints, "i2", SLOTS]
    # By seat.
    own_cards: Annotated[Ints, "i2", MAX_PLAYERS]
    can_place: Annotated[Ints, "i2", MAX_PLAYERS]
    num_filled: Annotated[Ints, "i2", MAX_PLAYERS]  # Without the "1".
    is_out: Annotated[Ints, "i2", MAX_PLAYERS]
    ones: Annotated[Ints, "i2", MAX_PLAYERS]
    last_squares: Annotated[Ints, "i1", MAX_PLAYERS, LARGEST_TILE]

    deck_size: Annotated[int, "i2"]
    deck: Annotated[Ints, "i2", MOST_CARDS]  # Shapes, with the top card last.
    in_deck: Annotated[Ints, "i1", MOST_CARDS]  # How many of each shape.

    sheets_done: Annotated[int, "i2"]
    past_empty: Annotated[Ints, "i2", MOST_SHEETS]
