"""A Stable-Baselines3 policy that scores Second Chance's placements by the board that results."""

import itertools
from typing import Any

import torch
from sb3_contrib.common.maskable.distributions import MaskableCategorical, MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from runnerup.agents.games.second_chance import features
from runnerup.base.arrays import Json
from runnerup.envs.catalogue import make_game

_NEVER = -1e8


class PlacementPolicy(MaskableActorCriticPolicy):
    """One small network scores each candidate. The candidates are legal, so masks go unused.

    The critic sees their mean features, and those of the one that leaves the shortest border.
    """

    net_arch: list[int]

    def __init__(self, *args: Any, game_name: str, game_options: Json, **kwargs: Any) -> None:
        self._game = make_game(game_name, **game_options)
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.scorer = _perceptron([features.NUM_FEATURES, *self.net_arch], last_gain=0.01)
        self.critic = _perceptron([2 * features.NUM_FEATURES, *self.net_arch], last_gain=1)
        settings: dict[str, Any] = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        actions, choice, values = self._judge(obs)
        picked = choice.logits.argmax(dim=1) if deterministic else choice.sample()
        return actions.gather(1, picked[:, None])[:, 0], values, choice.log_prob(picked)

    def evaluate_actions(
        self, obs: Any, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """An action that is no candidate, as a teacher's may be, counts as the first one."""
        candidates, choice, values = self._judge(obs)
        picked = (candidates == actions[:, None]).int().argmax(dim=1)
        return values, choice.log_prob(picked), choice.entropy()

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        actions, choice, _ = self._judge(obs)
        logits = torch.full((len(actions), self._game.num_actions), _NEVER, device=self.device)
        found = actions >= 0
        logits[found.nonzero()[:, 0], actions[found]] = choice.logits[found]
        return self.action_dist.proba_distribution(logits)

    def predict_values(self, obs: Any) -> Tensor:
        return self._judge(obs)[2]

    def _judge(self, observations: Tensor) -> tuple[Tensor, MaskableCategorical, Tensor]:
        arrays = features.describe(self._game, observations.numpy(force=True))
        actions, described = (torch.as_tensor(array, device=self.device) for array in arrays)
        found = actions >= 0
        logits = torch.zeros(actions.shape, device=self.device)
        logits[found] = self.scorer(described[found])[:, 0]
        mean = described.sum(dim=1) / found.sum(dim=1, keepdim=True)
        values = self.critic(torch.cat([described[:, 0], mean], dim=1))
        return actions, MaskableCategorical(logits=logits, masks=found), values


def _perceptron(widths: list[int], last_gain: float) -> nn.Sequential:
    modules: list[nn.Module] = []
    for inputs, outputs in itertools.pairwise(widths):
        modules += [_linear(inputs, outputs, gain=2**0.5), nn.ReLU()]
    return nn.Sequential(*modules, _linear(widths[-1], 1, last_gain))


def _linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    MaskableActorCriticPolicy.init_weights(layer, gain)
    return layer
