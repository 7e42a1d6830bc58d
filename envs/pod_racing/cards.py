"""Each racer's hand, deck and discards in Pod Racing."""

import numpy as np

from runnerup.base.arrays import Ints
from runnerup.envs.kernels.basics import clear
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.streams import shuffled_deck, stream
from runnerup.envs.kernels.vectors import bits_where
from runnerup.envs.pod_racing.table import (
    CARD_VALUES,
    HAND_SIZE,
    KINDS,
    LOW_ENERGY,
    MOST_TURNS,
    RACERS,
    SHIPS,
    SHUFFLES,
    Table,
)

ALL_KINDS = (1 << KINDS) - 1


@fast_kernel
def shuffle_discards(table: Table, racer: int) -> None:
    """They form a new deck."""
    move_all(table.discards[racer], table.in_deck[racer])
    table.known_discards[racer] = 0
    shuffle_deck(table, racer, stream(table.seed, SHUFFLES, RACERS * table.shuffles[racer] + racer))
    table.shuffles[racer] += 1


@fast_kernel
def draw_hand(table: Table, racer: int) -> None:
    """Three cards, or what there is; a racer with none at all is given a low-energy card."""
    if table.deck_sizes[racer] == 0:
        table.num_turns[racer] = 0  # All its cards are shuffled, so its past says nothing more.
    for num_drawn in range(HAND_SIZE):
        if table.deck_sizes[racer] == 0:
            shuffle_discards(table, racer)
        if table.deck_sizes[racer] > 0:
            take_top_card(table, racer, table.hands[racer])
        elif num_drawn == 0:
            table.hands[racer, LOW_ENERGY] = 1


@fast_kernel
def kinds_in_hand(table: Table, racer: int) -> int:
    """A bit for each kind."""
    absent = bits_where(table.hands[racer], 0, KINDS, 0)
    return ALL_KINDS & ~absent


@fast_kernel
def all_pairs(firsts: int, seconds: int) -> int:
    """Of two sets of kinds: the bit `first * KINDS + second` for each pair."""
    pairs = 0
    for first in range(KINDS):
        pairs |= (firsts >> first & 1) << first * KINDS
    return pairs * seconds  # This copies `seconds` to each bit that is set.


@fast_kernel
def play_card(table: Table, racer: int, kind: int) -> None:
    """That card leaves the game, and the rest of the hand is discarded."""
    note_turn(table, racer, kind)
    table.last_cards[racer] = CARD_VALUES[racer % SHIPS, kind]
    table.last_low_energy[racer] = 0
    table.hands[racer, kind] -= 1
    move_all(table.hands[racer], table.discards[racer])


@fast_kernel
def take_low_energy(table: Table, racer: int) -> None:
    table.discards[racer, LOW_ENERGY] += 1
    table.known_discards[racer] += 1
    table.last_low_energy[racer] += 1
    table.history[table.num_turns[racer] - 1, racer] += KINDS


@fast_kernel
def note_turn(table: Table, racer: int, kind: int) -> None:
    if table.num_turns[racer] == MOST_TURNS:  # Only after a composed position.
        table.num_turns[racer] = 0
    if table.num_turns[racer] == 0:
        piles = table.first_piles[racer]
        piles[0], piles[1] = count(table.hands[racer]), table.deck_sizes[racer]
        piles[2] = table.known_discards[racer]
    table.history[table.num_turns[racer], racer] = kind
    table.num_turns[racer] += 1


@fast_kernel
def shuffle_deck(table: Table, racer: int, key: np.uint64) -> None:
    table.deck_sizes[racer] = shuffled_deck(table.in_deck[racer], key, table.decks[racer])


@fast_kernel
def take_top_card(table: Table, racer: int, pile: Ints) -> None:
    table.deck_sizes[racer] -= 1
    kind = table.decks[racer, table.deck_sizes[racer]]
    table.in_deck[racer, kind] -= 1
    pile[kind] += 1


@fast_kernel
def move_all(source: Ints, pile: Ints) -> None:
    for kind in range(KINDS):
        pile[kind] += source[kind]
    clear(source)


@fast_kernel
def count(pile: Ints) -> int:
    size = 0
    for kind in range(KINDS):
        size += int(pile[kind])
    return size
