"""What agents that sample from their own probabilities have in common."""

import copy
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.view import View
from runnerup.envs.kernels.streams import Purpose, derive_seed


def drawn(chances: Floats, uniform: Floats) -> Ints:
    """An action for each row of [N, A], by a number from 0 to 1."""
    sums = chances.cumsum(axis=1)
    actions: Ints = (sums <= sums[:, -1:] * uniform[:, None]).sum(axis=1)
    return actions


def evenly_drawn(shares: Floats, count: int, uniform: float) -> Ints:
    """Evenly spaced draws give each its share more steadily than independent ones."""
    points = (uniform + np.arange(count)) / count
    return np.searchsorted(shares.cumsum(), points, "right").clip(max=shares.nonzero()[0][-1])


class SamplingAgent(ABC):
    def __init__(self) -> None:
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        self._rng = np.random.default_rng(derive_seed(checks.seed(seed), Purpose.AGENT))

    def act(self, view: View) -> Ints:
        return drawn(self.probabilities(view), self._rng.random(len(view)))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """It has its own generator and dictionaries, but shares the large tables in them."""
        twin = copy.copy(self)
        vars(twin).update({k: dict(v) for k, v in vars(self).items() if isinstance(v, dict)})
        vars(twin)["_rng"] = copy.deepcopy(self._rng)
        return twin

    @abstractmethod
    def probabilities(self, view: View) -> Floats: ...
