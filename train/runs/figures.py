"""The figures of a rollout that a run logs."""

import numbers
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from runnerup.base import checks
from runnerup.train.learners.divergence import check_losses
from runnerup.train.play.league import PAST, SELF, League
from runnerup.train.play.rollout import Rollout
from runnerup.train.runs.evaluation import is_in_the_curve

COLUMN = re.compile(r"[ -~]+")
LARGEST_FIGURE = float(np.finfo(np.float32).max)  # TensorBoard keeps no more.


def loggable(figures: Mapping[str, Any]) -> dict[str, float]:
    """The finite numbers among a learner's figures. A loss that isn't finite stops the run."""
    found = {}
    for name, value in checks.mapping("what update returns", figures).items():
        is_scalar = isinstance(value, np.ndarray | torch.Tensor) and value.shape == ()
        number = value.item() if is_scalar else value
        if isinstance(number, numbers.Real) and COLUMN.fullmatch(name):
            found[name] = float(number)
    check_losses(found)
    return {
        name: number
        for name, number in found.items()
        if abs(number) <= LARGEST_FIGURE and not is_in_the_curve(name)
    }


def league_figures(league: League, rollout: Rollout) -> dict[str, float]:
    """Each opponent's share of the seats beside the learner's, and the win share against it."""
    games, seats = rollout.line_ups.shape
    if seats == 1:
        return {}
    is_learners = rollout.line_ups == SELF
    held: dict[str, Any] = {_column_of(member.name): False for member in league.members}
    for name in np.unique(rollout.line_ups[~is_learners]).tolist():
        held[_column_of(name)] = held.get(_column_of(name), False) | (rollout.line_ups == name)
    figures = {}
    if SELF in held or is_learners.sum() > games:
        figures[f"league/share_of_games/{SELF}"] = (is_learners.sum() / games - 1) / (seats - 1)
    for column in [each for each in held if each != SELF]:
        figures[f"league/share_of_games/{column}"] = np.sum(held[column]) / (games * (seats - 1))
        if np.any(held[column]):
            met = is_learners & held[column].any(axis=1, keepdims=True)
            figures[f"league/win_share/{column}"] = rollout.win_shares[met].mean()
    return {name: float(figure) for name, figure in figures.items()}


def _column_of(name: str) -> str:
    """The snapshots count as one. A log's columns are in printable ASCII."""
    return PAST if re.fullmatch(rf"{PAST}@\d+", name) else name.encode("unicode_escape").decode()
