"""What a rival's piles may hold, given the cards that it has played and taken.

All know a racer's cards and the sizes of its piles, so the only secret before a draw is which of
the cards are in its deck. This is an exact Bayes filter over those decks, for a rival that plays
each value in its hand equally often. A deck's *code* says how many it has of each kind but the 2.
"""

import itertools
import math
from typing import Annotated

import numpy as np

from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.basics import clear
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.streams import below, branch
from runnerup.envs.pod_racing.cards import count, move_all, shuffle_deck, take_top_card
from runnerup.envs.pod_racing.table import (
    HAND_SIZE,
    KINDS,
    LOW_ENERGY,
    MOST_CARDS,
    PRINTED_DECKS,
    RACERS,
    Table,
)

DECKS = np.array(
    [[0, *deck] for deck in np.ndindex(*PRINTED_DECKS.max(axis=0)[1:] + 1)]
)  # By code.
NUM_DECKS = len(DECKS)
CODE_OF_A_CARD = (DECKS == 1).argmax(axis=0)
# The cards that a hand holds beside the played one. Those of n cards begin at OTHERS_FROM[n].
OTHERS = np.array(
    [
        [others.count(kind) for kind in range(KINDS)]
        for size in range(HAND_SIZE)
        for others in itertools.combinations_with_replacement(range(KINDS), size)
    ]
)
OTHERS_FROM = np.searchsorted(OTHERS.sum(axis=1), range(HAND_SIZE + 1))
WAYS = np.array([[math.comb(n, k) for k in range(MOST_CARDS + 1)] for n in range(MOST_CARDS + 1)])
FINEST = 2**31  # Chances are drawn in steps of one in this many.


class Belief:
    chances: Annotated[Floats, "f8", RACERS, NUM_DECKS]  # Of each deck, before the latest draw.
    sizes: Annotated[Ints, "i8", RACERS]  # Of that deck.
    # Scratch, for one racer.
    later: Annotated[Floats, "f8", NUM_DECKS]
    cards: Annotated[Ints, "i8", KINDS]
    kept: Annotated[Ints, "i8", KINDS]
    pool: Annotated[Ints, "i8", KINDS]


@fast_kernel
def infer_deck(table: Table, racer: int, belief: Belief) -> bool:
    """Returns whether its history could have led to its cards and the sizes of its piles."""
    cards, num_turns = belief.cards, table.num_turns[racer]
    for kind in range(KINDS):
        cards[kind] = table.hands[racer, kind] + table.in_deck[racer, kind]
        cards[kind] += table.discards[racer, kind]
    for turn in range(num_turns):
        cards[table.history[turn, racer] % KINDS] += 1
        cards[LOW_ENERGY] -= table.history[turn, racer] // KINDS

    in_hand, in_deck = count(table.hands[racer]), int(table.deck_sizes[racer])
    known = int(table.known_discards[racer])
    if num_turns:
        piles = table.first_piles[racer]
        in_hand, in_deck, known = int(piles[0]), int(piles[1]), int(piles[2])
    belief.sizes[racer] = in_hand + in_deck
    is_possible = begin(belief, racer, known)
    for turn in range(num_turns):
        taken, played = divmod(table.history[turn, racer], KINDS)
        known = taken + known * (belief.sizes[racer] >= in_hand)
        is_possible = is_possible and observe_turn(belief, racer, in_hand, played, taken)
        in_hand = min(HAND_SIZE, count(cards))

    in_hand, size = count(table.hands[racer]), belief.sizes[racer]
    left = (count(cards) if size < in_hand else size) - in_hand
    known *= size >= in_hand
    return is_possible and left == table.deck_sizes[racer] and known >= table.known_discards[racer]


@fast_kernel
def begin(belief: Belief, racer: int, known_discards: int) -> bool:
    """Any of its cards are as likely to be in the deck, but for those that all saw discarded."""
    cards, chances, total = belief.cards, belief.chances[racer], 0.0
    unknown = cards[LOW_ENERGY] - known_discards
    if unknown < 0 or count(cards) > MOST_CARDS:
        return False
    for kind in range(1, KINDS):
        if cards[kind] > DECKS[NUM_DECKS - 1, kind]:
            return False
    for code in range(NUM_DECKS):
        lowest = belief.sizes[racer] - count(DECKS[code])
        chances[code] = WAYS[unknown, lowest] if 0 <= lowest <= unknown else 0
        for kind in range(1, KINDS):
            chances[code] *= WAYS[cards[kind], DECKS[code, kind]]
        total += chances[code]
    return total > 0


@fast_kernel
def observe_turn(belief: Belief, racer: int, in_hand: int, played: int, taken: int) -> bool:
    cards, chances, size = belief.cards, belief.chances[racer], belief.sizes[racer]
    if in_hand < 1 or count(cards) + taken - 1 > MOST_CARDS:
        return False
    clear(belief.later)
    for code in range(NUM_DECKS):
        if chances[code] > 0:
            # A deck that runs out goes into the hand, and the discards become the next.
            for kind in range(KINDS):
                in_deck = size - count(DECKS[code]) if kind == LOW_ENERGY else DECKS[code, kind]
                belief.kept[kind] = in_deck if size < in_hand else 0
                belief.pool[kind] = cards[kind] - in_deck if size < in_hand else in_deck
            for others in range(OTHERS_FROM[in_hand - 1], OTHERS_FROM[in_hand]):
                weigh_hand(belief, OTHERS[others], played, chances[code])

    belief.sizes[racer] = (count(cards) if size < in_hand else size) - in_hand
    cards[played] -= 1
    cards[LOW_ENERGY] += taken
    total = 0.0
    for code in range(NUM_DECKS):
        total += belief.later[code]
    for code in range(NUM_DECKS):
        chances[code] = belief.later[code] / total
    return total > 0


@fast_kernel
def weigh_hand(belief: Belief, others: Ints, played: int, chance: float) -> None:
    """Add the chance of drawing this hand and playing that card to the deck that is then left."""
    code = values_in_hand = 0
    for kind in range(KINDS):
        in_hand = others[kind] + (kind == played)
        drawn = in_hand - belief.kept[kind]
        if not 0 <= drawn <= belief.pool[kind]:
            return
        chance *= WAYS[belief.pool[kind], drawn]
        code += (belief.pool[kind] - drawn) * CODE_OF_A_CARD[kind]
        values_in_hand += in_hand > 0
    belief.later[code] += chance / values_in_hand


@fast_kernel
def redraw_rivals_cards(table: Table, racer: int, belief: Belief, key: np.uint64) -> None:
    """Pick the deck that it had before its latest draw, and draw that hand again."""
    hand, deck, discards = table.hands[racer], table.in_deck[racer], table.discards[racer]
    in_hand, size = count(hand), belief.sizes[racer]
    code = pick(belief.chances[racer], branch(key, RACERS + racer))
    move_all(hand, discards)
    move_all(deck, discards)
    for kind in range(KINDS):
        deck[kind] = size - count(DECKS[code]) if kind == LOW_ENERGY else DECKS[code, kind]
        discards[kind] -= deck[kind]
    if size < in_hand:
        move_all(deck, hand)
        move_all(discards, deck)
    shuffle_deck(table, racer, branch(key, racer))
    for _ in range(in_hand - count(hand)):
        take_top_card(table, racer, hand)


@fast_kernel
def pick(chances: Floats, key: np.uint64) -> int:
    total = 0.0
    for code in range(NUM_DECKS):
        total += chances[code]
    left, picked = total * below(key, 0, FINEST) / FINEST, 0
    for code in range(NUM_DECKS):
        picked = code if left >= 0 and chances[code] > 0 else picked
        left -= chances[code]
    return picked
