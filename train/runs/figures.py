"""The figures of a rollout that a run logs."""

import math
import numbers
import re
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from runnerup.base import checks
from runnerup.train.learners.divergence import check_losses
from runnerup.train.play.league import PAST, SELF, SNAPSHOT_NAME, League
from runnerup.train.play.rollout import Rollout
from runnerup.train.runs.evaluation import is_in_the_curve

_OF_EVERY_ROW = "steps", "seconds", "cpu_seconds", "environment_seconds", "mean_return"
COLUMN = re.compile(r"[ -~]+")
LARGEST_FIGURE = float(np.finfo(np.float32).max)  # TensorBoard keeps no more.


def loggable(figures: Mapping[str, Any]) -> dict[str, float]:
    """Of a learner's figures. One that isn't finite is left out, or as a loss stops the run."""
    found = {}
    for name, value in checks.mapping("what update returns", figures).items():
        is_single = isinstance(value, np.generic | np.ndarray | torch.Tensor)
        number = value.item() if is_single and math.prod(value.shape) == 1 else value
        if not isinstance(number, numbers.Real):
            warnings.warn(f"{name!r} is not logged, since it is no single number", stacklevel=1)
        elif not COLUMN.fullmatch(name) or _is_ours(name):
            reason = "its name is one of the run's own, or is not ASCII"
            warnings.warn(f"{name!r} is not logged, since {reason}", stacklevel=1)
        else:
            found[name] = float(number)
    check_losses(found)
    return {name: number for name, number in found.items() if abs(number) <= LARGEST_FIGURE}


def _is_ours(name: str) -> bool:
    return name in _OF_EVERY_ROW or name.startswith("league/") or is_in_the_curve(name)


def share_column(opponent: str) -> str:
    return f"league/share_of_games/{_column_of(opponent)}"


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
        figures[share_column(SELF)] = (is_learners.sum() / games - 1) / (seats - 1)
    for column in [each for each in held if each != SELF]:
        figures[f"league/share_of_games/{column}"] = np.sum(held[column]) / (games * (seats - 1))
        if np.any(held[column]):
            met = is_learners & held[column].any(axis=1, keepdims=True)
            figures[f"league/win_share/{column}"] = rollout.win_shares[met].mean()
    return {name: float(figure) for name, figure in figures.items()}


def _column_of(name: str) -> str:
    """The snapshots count as one. A log's columns are in printable ASCII."""
    return PAST if SNAPSHOT_NAME.fullmatch(name) else name.encode("unicode_escape").decode()
