"""The agent that plays any trained policy."""

from typing import Any, Protocol

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints, Json
from runnerup.envs.core.agent import certainly
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.streams import Purpose, derive_seed


class Policy(Protocol):
    def logits(self, game: Game, observations: Floats, masks: Bools) -> Floats:
        """[N, A]. Those of illegal actions may be anything."""

    def architecture(self) -> Json:
        """The training settings that build it: `policy`, `hidden_layers` and `policy_kwargs`."""

    def arrays(self) -> dict[str, Any]:
        """Its weights, as a file holds them."""


class NetworkAgent:
    """Plays the first legal action with the highest logit if `greedy`, and else samples."""

    def __init__(self, network: Policy, greedy: bool) -> None:
        self.network = network
        self.greedy = greedy
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        self._rng = np.random.default_rng(derive_seed(checks.seed(seed), Purpose.AGENT))

    def act(self, view: View) -> Ints:
        logits = self._legal_logits(view)
        if not self.greedy:
            logits = logits + self._rng.gumbel(size=logits.shape)
        actions: Ints = logits.argmax(axis=1)
        return actions

    def probabilities(self, view: View) -> Floats:
        logits = self._legal_logits(view).astype(np.float64)
        if self.greedy:
            return certainly(logits.argmax(axis=1), view)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def _legal_logits(self, view: View) -> Floats:
        masks = view.masks
        logits = np.zeros(masks.shape, np.float32)
        if (rows := masks.sum(axis=1) > 1).any():
            logits[rows] = self.network.logits(view.game, view.observations[rows], masks[rows])
        logits[~masks] = -np.inf
        return logits
