"""Short rule-based styles for the population. Like the suite, they never change."""

import numpy as np
from numpy.typing import ArrayLike

from runnerup.base.arrays import Floats
from runnerup.envs.core.view import View
from runnerup.envs.pod_racing.table import CARD_VALUES, FIRST_PLAY, FIRST_SPOT, SHIPS, SPOT_REST

_SPRINT_FROM = 28  # The space.


def leadfoot(view: View) -> Floats:
    """Bids 5 for each ship, and always plays its highest cards."""
    return _aiming_at(view, bid=5, cards=9)


def steady(view: View) -> Floats:
    """Bids 3 for each ship, and plays the cards that are nearest to 5."""
    return _aiming_at(view, bid=3, cards=5)


def miser(view: View) -> Floats:
    """Bids nothing, and plays near to 4 until half-way. Then it sprints."""
    spaces = view.game.observation_layout["spaces"].read(view.observations)[:, :SHIPS]
    return _aiming_at(view, bid=0, cards=np.where(spaces < _SPRINT_FROM, 4, 9))


def _aiming_at(view: View, bid: int, cards: ArrayLike) -> Floats:
    scores = np.zeros(view.masks.shape)
    scores[:, :FIRST_SPOT] = -abs(np.arange(FIRST_SPOT) - bid)
    scores[:, SPOT_REST] = 1
    misses = abs(CARD_VALUES - np.broadcast_to(np.asarray(cards), (len(view), SHIPS))[..., None])
    scores[:, FIRST_PLAY:-1] = -(misses[:, 0, :, None] + misses[:, 1, None]).reshape(len(view), -1)
    return scores


STYLES = {"leadfoot": leadfoot, "steady": steady, "miser": miser}
