"""A Stable-Baselines3 policy over a game's features."""

import itertools
from typing import Any

import torch
from sb3_contrib.common.maskable.distributions import MaskableCategorical, MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from runnerup.agents.baselines import baselines_of
from runnerup.agents.policies.features import described
from runnerup.base.arrays import Json
from runnerup.envs.catalogue import make_game
from runnerup.train.policies.layered import Layered

_NEVER = -1e8


class OverFeatures(Layered):
    def for_sb3(self) -> tuple[type[MaskableActorCriticPolicy], dict[str, Any]]:
        own = {"game_id": self.game.id, "game_options": self.game.options, "features": self.policy}
        return FeaturePolicy, self._layers() | own

    def actor(self, module: "FeaturePolicy") -> list[nn.Module]:
        return [*module.scorer]


class FeaturePolicy(MaskableActorCriticPolicy):
    """One small network scores each group's actions. The critic sees the first and their mean."""

    net_arch: list[int]

    def __init__(
        self, *args: Any, game_id: str, game_options: Json, features: str, **kwargs: Any
    ) -> None:
        self._game = make_game(game_id, **game_options)
        self._features = baselines_of(self._game).features[features]
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        size, outputs = self._features.size, self._features.actions_per_group
        self.scorer = _perceptron([size, *self.net_arch], outputs, last_gain=0.01)
        self.critic = _perceptron([2 * size, *self.net_arch], 1, last_gain=1)
        settings: dict[str, Any] = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        actions, choice, values = self._judge(obs, action_masks)
        picked = choice.logits.argmax(dim=1) if deterministic else choice.sample()
        return actions.gather(1, picked[:, None])[:, 0], values, choice.log_prob(picked)

    def evaluate_actions(
        self, obs: Any, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """An action that no group lists, as a teacher's may be, counts as the first legal one."""
        listed, choice, values = self._judge(obs, action_masks)
        picked = (2 * (listed == actions[:, None]) + (listed >= 0)).argmax(dim=1)
        return values, choice.log_prob(picked), choice.entropy()

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        actions, choice, _ = self._judge(obs, action_masks)
        logits = torch.full((len(actions), self._game.num_actions), _NEVER, device=self.device)
        found = actions >= 0
        logits[found.nonzero()[:, 0], actions[found]] = choice.logits[found]
        return self.action_dist.proba_distribution(logits)

    def predict_values(self, obs: Any) -> Tensor:
        return self._judge(obs, None)[2]

    def _judge(
        self, observations: Tensor, masks: Any
    ) -> tuple[Tensor, MaskableCategorical, Tensor]:
        """The listed actions that are legal [N, G * M], the choice among them, and the values."""
        arrays = described(self._features, self._game, observations.numpy(force=True))
        actions, inputs = (torch.as_tensor(array, device=self.device) for array in arrays)
        groups = (actions >= 0).any(dim=2)
        logits = torch.zeros(actions.shape, device=self.device)
        logits[groups] = self.scorer(inputs[groups])
        mean = inputs.sum(dim=1) / groups.sum(dim=1, keepdim=True)
        values = self.critic(torch.cat([inputs[:, 0], mean], dim=1))

        actions = actions.flatten(1).long()
        if masks is not None:
            legal = torch.as_tensor(masks, device=self.device).reshape(len(actions), -1)
            actions = actions.where(legal.gather(1, actions.clamp(min=0)).bool(), -1)
        if not (actions >= 0).any(dim=1).all():
            raise ValueError(f"the features of {self._game.name} list no action that is legal")
        return actions, MaskableCategorical(logits=logits.flatten(1), masks=actions >= 0), values


def _perceptron(widths: list[int], outputs: int, last_gain: float) -> nn.Sequential:
    modules: list[nn.Module] = []
    for before, after in itertools.pairwise(widths):
        modules += [_linear(before, after, gain=2**0.5), nn.ReLU()]
    return nn.Sequential(*modules, _linear(widths[-1], outputs, last_gain))


def _linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    MaskableActorCriticPolicy.init_weights(layer, gain)
    return layer
