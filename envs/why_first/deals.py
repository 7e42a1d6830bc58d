"""Every way in which a stage can be dealt."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator

from runnerup.base.arrays import Json
from runnerup.envs.why_first.rules import Setup


def all_deals(setup: Setup) -> Iterator[tuple[Json, float]]:
    """The first stage's opening positions, each with its chance."""
    players, rounds, figures = map(int, (setup.num_players, setup.num_rounds, setup.num_figures))
    deck = +Counter(dict(zip(setup.values.tolist(), setup.deck.tolist(), strict=True)))
    opening = {
        "stage": 1,
        "figures": [0] * figures,
        "totals": setup.start_totals[:figures].tolist(),
    }
    # The order of Leo's pile matters, so each of his cards is a draw of its own.
    for draws, chance in _draws(
        deck, [rounds] * players + [1] * (rounds - 1) * (figures > players)
    ):
        leo = {"leo_cards": [card for (card,) in draws[players:]]} if figures > players else {}
        yield opening | {"hands": draws[:players], **leo}, chance


def _draws(deck: Counter[int], sizes: list[int]) -> Iterator[tuple[list[list[int]], float]]:
    if not sizes:
        yield [], 1.0
        return
    for cards in itertools.combinations_with_replacement(sorted(deck), sizes[0]):
        drawn = Counter(cards)
        if ways := math.prod(math.comb(deck[card], copies) for card, copies in drawn.items()):
            for later, chance in _draws(deck - drawn, sizes[1:]):
                yield [list(cards), *later], chance * ways / math.comb(deck.total(), sizes[0])
