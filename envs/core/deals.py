"""A game's list of deals, as far as exact algorithms can use it."""

import itertools

from runnerup.base.arrays import Json
from runnerup.envs.core import raw
from runnerup.envs.core.game import Game

MOST_DEALS = 50_000


def listed_deals(game: Game) -> list[tuple[Json, float]]:
    """Empty if the game lists none, or too many."""
    deals = [*itertools.islice(game.list_deals(raw.setups(game)[0]) or [], MOST_DEALS + 1)]
    return deals if len(deals) <= MOST_DEALS else []
