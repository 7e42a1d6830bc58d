"""A trained policy, run on NumPy alone."""

import dataclasses

import numpy as np

from runnerup.agents.games.second_chance import features
from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.agent import certainly
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.streams import Purpose, derive_seed
from runnerup.envs.second_chance.game import SecondChance

FLAT, PLACEMENTS = "flat", "placements"


@dataclasses.dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # [inputs, outputs]
    biases: Floats


@dataclasses.dataclass(frozen=True, eq=False)
class Network:
    """Layers with ReLU between them.

    A flat policy maps the observation to a logit for each action. One over placements maps each
    candidate's features to its logit.
    """

    policy: str
    layers: list[Layer]

    def logits(self, game: Game, observations: Floats) -> Floats:
        sizes = len(self.layers[0].weights), len(self.layers[-1].biases)
        if sizes != network_sizes(self.policy, game):
            raise ValueError(f"these weights were not trained for {game}")
        if self.policy == FLAT:
            return self._run(observations)
        actions, described = features.describe(game, observations)
        logits = np.full((len(actions), game.num_actions), -np.inf, np.float32)
        rows, places = np.nonzero(actions >= 0)
        logits[rows, actions[rows, places]] = self._run(described[rows, places])[:, 0]
        return logits

    def _run(self, inputs: Floats) -> Floats:
        *hidden, last = self.layers
        with np.errstate(over="ignore", invalid="ignore"):
            for layer in hidden:
                inputs = np.maximum(inputs @ layer.weights + layer.biases, 0)
            outputs: Floats = (inputs @ last.weights + last.biases).astype(np.float32, copy=False)
        if not np.isfinite(outputs).all():
            raise ValueError("the network's outputs are not finite: its weights are far too large")
        return outputs


def network_sizes(policy: object, game: Game) -> tuple[int, int]:
    """How many inputs and outputs such a policy has in this game."""
    if checks.one_of("policy", policy, [FLAT, PLACEMENTS]) == FLAT:
        return game.observation_size, game.num_actions
    if not isinstance(game, SecondChance):
        raise ValueError(f"the policy {PLACEMENTS!r} needs tiles to place: {game.name} has none")
    return features.NUM_FEATURES, 1


class NetworkAgent:
    """Plays the network's favourite legal action, or if not `greedy` draws from its softmax."""

    def __init__(self, network: Network, greedy: bool) -> None:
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
        logits = np.zeros(view.masks.shape, np.float32)
        has_choice = view.masks.sum(axis=1) > 1
        if has_choice.any():
            logits[has_choice] = self.network.logits(view.game, view.observations[has_choice])
        logits[~view.masks] = -np.inf
        return logits
