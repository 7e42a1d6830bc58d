"""The agent `random`."""

from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core import raw
from runnerup.envs.core.view import View
from runnerup.envs.kernels.masks import draw_legal, packed
from runnerup.envs.kernels.streams import Purpose, derive_seed


class RandomAgent:
    """Plays each legal action equally often."""

    has_memory = False

    def __init__(self) -> None:
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        self._seed = derive_seed(checks.seed(seed), Purpose.AGENT)
        self._num_draws = 0

    def act(self, view: View) -> Ints:
        self._num_draws += 1
        return draw_legal(packed(raw.padded_masks(view)), self._seed, self._num_draws)

    def probabilities(self, view: View) -> Floats:
        shares: Floats = view.masks / view.masks.sum(axis=1, keepdims=True)
        return shares
