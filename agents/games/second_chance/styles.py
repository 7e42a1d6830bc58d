"""Short rule-based styles for the population. Like the suite, they never change."""

from typing import Any

import numpy as np

from runnerup.agents.heuristic import HeuristicAgent
from runnerup.base.arrays import Floats
from runnerup.envs.core.agent import certainly
from runnerup.envs.core.view import View
from runnerup.envs.second_chance.shapes import SIDE

_ROWS, _COLUMNS = np.indices((SIDE, SIDE)).reshape(2, -1)


def bricklayer(view: View) -> Floats:
    """Covers the first empty squares in reading order, as far as it can."""
    return _covering(view, 2.0 ** (-(SIDE * _ROWS + _COLUMNS) / 4))


def rim(view: View) -> Floats:
    """Covers as much as it can, as far from the centre as it can."""
    return _covering(view, 1.0 + (_ROWS - SIDE // 2) ** 2 + (_COLUMNS - SIDE // 2) ** 2)


def sloppy(view: View) -> Floats:
    """The heuristic's second choice."""
    first, second = HeuristicAgent().shortlists(view, 2).T
    return certainly(np.where(second < 0, first, second), view)


def _covering(view: View, worths: Floats) -> Floats:
    game: Any = view.game
    scores, rows = np.zeros(view.masks.shape), view.masks.sum(axis=1) > 1
    covered = game.action_squares(view.observations[rows])[view.masks[rows]]
    # Whole numbers, so that no processor rounds a tie differently.
    scores[view.masks & rows[:, None]] = covered @ np.rint(worths * 2**20)
    return scores


STYLES = {"bricklayer": bricklayer, "rim": rim, "sloppy": sloppy}
