"""Short rule-based styles for the population. Like the suite, they never change."""

import numpy as np

from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.view import View


def sprinter(view: View) -> Floats:
    """Its highest card, on its own figure."""
    kinds, targets = _kinds_and_targets(view)
    return np.where(targets == 0, 1.0 + kinds, 0)


def spoiler(view: View) -> Floats:
    """Its lowest card, on the rival who is farthest ahead."""
    kinds, _ = _kinds_and_targets(view)
    return 100.0 * _on_the_leading_rival(view) - kinds


def shadow(view: View) -> Floats:
    """Its highest card on the rival who is farthest ahead, but on itself if it is last."""
    kinds, targets = _kinds_and_targets(view)
    spaces = _spaces(view)
    is_last = spaces[:, :1] < spaces[:, 1:].min(axis=1, keepdims=True)
    return 100.0 * np.where(is_last, targets == 0, _on_the_leading_rival(view)) + kinds


def _spaces(view: View) -> Floats:
    return view.game.observation_layout["figures"].read(view.observations)


def _kinds_and_targets(view: View) -> tuple[Ints, Ints]:
    return np.divmod(np.arange(view.game.num_actions), _spaces(view).shape[1])


def _on_the_leading_rival(view: View) -> Floats:
    leader = 1 + _spaces(view)[:, 1:].argmax(axis=1, keepdims=True)
    return np.asarray(_kinds_and_targets(view)[1] == leader, np.float64)


STYLES = {"sprinter": sprinter, "spoiler": spoiler, "shadow": shadow}
