"""Pod Racing's records, and the numbers that its rules share.

Racer `2 * seat` is a Burstship and `2 * seat + 1` a Controlship. A card is held as its *kind*:
its place among that ship's six values. Kind 0, the 2, is also the low-energy card.
"""

from typing import Annotated

import numpy as np

from runnerup.base.arrays import Ints
from runnerup.envs.kernels.tables import BaseSetup, BaseTable

SEATS, SHIPS = 4, 2
RACERS = SEATS * SHIPS
BURSTSHIP, CONTROLSHIP = 0, 1

KINDS = 6
LOW_ENERGY = 0
CARD_VALUES = np.array([[2, 3, 4, 5, 6, 9], [2, 3, 4, 5, 6, 7]])  # By ship and kind.
PRINTED_DECKS = np.array([[1, 2, 2, 3, 1, 2], [0, 2, 2, 3, 2, 2]])
HAND_SIZE = 3
MOST_CARDS = 24  # A racer never has more than its first 11, but a composed position may.

TERRAIN_LETTERS = ".AFSO"
OPEN, ASTEROIDS, FLUX, STANDS, SOLAR_SYSTEM = range(len(TERRAIN_LETTERS))
GRID_SPACES = 5
SHORTEST_TRACK, LONGEST_TRACK = 10, 200
LONGEST_MOVE = 9
SPACES_IN_SIGHT = 14
ROAD = GRID_SPACES + LONGEST_TRACK + LONGEST_MOVE + SPACES_IN_SIGHT
MOST_TURNS = 104  # The leader moves by 2 or more.

SPOTS = 10
LARGEST_POOL = 50
PRIZE = 5

# What a seat does next.
BID_BURSTSHIP, BID_CONTROLSHIP, LIST_BURSTSHIP, LIST_CONTROLSHIP, READY, RACE = range(6)

# Actions: the bids from 0, the spots, `spot rest`, then each pair of kinds.
FIRST_SPOT = LARGEST_POOL + 1
SPOT_REST = FIRST_SPOT + SPOTS
FIRST_PLAY = SPOT_REST + 1

TRACK, LOTS, REDRAW_SET_UP, REDRAW_CARDS, SHUFFLES = range(5)  # Random streams.


class Setup(BaseSetup):
    finish: Annotated[int, "i8"]  # The first space past the line.
    random_track: Annotated[int, "i8"]
    garnet_value: Annotated[float, "f8"]
    pools: Annotated[Ints, "i2", SEATS]
    terrain: Annotated[Ints, "i1", ROAD]


class Table(BaseTable):
    terrain: Annotated[Ints, "i1", ROAD]  # By space.
    tasks: Annotated[Ints, "i2", SEATS]
    garnets: Annotated[Ints, "i2", SEATS]  # Bids are paid only when the grid is set.

    setup_steps: Annotated[int, "i2"]
    bids: Annotated[Ints, "i2", RACERS]
    priorities: Annotated[Ints, "i1", RACERS, SPOTS]  # Each spot's place in the list, from 1.
    num_listed: Annotated[Ints, "i2", RACERS]

    spaces: Annotated[Ints, "i2", RACERS]
    order: Annotated[Ints, "i2", RACERS]  # Leader first.
    candidate: Annotated[int, "i2"]  # For elimination, once the race is over.

    # How many cards of each kind.
    hands: Annotated[Ints, "i1", RACERS, KINDS]
    in_deck: Annotated[Ints, "i1", RACERS, KINDS]
    discards: Annotated[Ints, "i1", RACERS, KINDS]
    decks: Annotated[Ints, "i1", RACERS, MOST_CARDS]  # Kinds, with the top card last.
    deck_sizes: Annotated[Ints, "i2", RACERS]
    shuffles: Annotated[Ints, "i2", RACERS]
    # Low-energy cards taken since the last shuffle, which everyone knows to be in the discards.
    known_discards: Annotated[Ints, "i2", RACERS]

    last_cards: Annotated[Ints, "i2", RACERS]  # Values; 0 before the first turn.
    last_low_energy: Annotated[Ints, "i2", RACERS]

    # What all have seen of each racer, since it last drew from a deck of all its cards.
    num_turns: Annotated[Ints, "i2", RACERS]
    first_piles: Annotated[Ints, "i1", RACERS, 3]  # Then: its hand, deck and known discards.
    history: Annotated[Ints, "i1", MOST_TURNS, RACERS]  # The kind played + KINDS * cards taken.
