"""A Stable-Baselines3 policy over a game's features."""

import itertools
from typing import Any

import torch
from sb3_contrib.common.maskable.distributions import MaskableCategorical, MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from runnerup.agents.baselines import baselines_of
from runnerup.agents.policies.features import Features, described
from runnerup.base.arrays import Floats, Json
from runnerup.envs.catalogue import make_game
from runnerup.envs.core.game import Game
from runnerup.train.policies.layered import Layered

_UNLISTED = -1e6  # A masked action's logit is -1e8.


class OverFeatures(Layered):
    def for_sb3(self) -> tuple[type[MaskableActorCriticPolicy], dict[str, Any]]:
        own = {"game_id": self.game.id, "game_options": self.game.options, "features": self.policy}
        return FeaturePolicy, self._layers() | own

    def described(self, game: Game, observations: Floats) -> dict[str, Any]:
        return _described(baselines_of(game).features[self.policy], game, observations)

    def actor(self, module: "FeaturePolicy") -> list[nn.Module]:
        return [*module.scorer]


class FeaturePolicy(MaskableActorCriticPolicy):
    """One small network scores each group's actions. The critic sees the first and their mean."""

    net_arch: list[int]

    def __init__(
        self, *args: Any, game_id: str, game_options: Json, features: str, **kwargs: Any
    ) -> None:
        self._game = make_game(game_id, **game_options)
        self._named = {"game_id": game_id, "game_options": game_options, "features": features}
        self._features = baselines_of(self._game).features[features]
        super().__init__(*args, **kwargs)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | self._named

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
        """An action that no group lists, as a teacher's may be, has a log probability of -inf."""
        listed, choice, values = self._judge(obs, action_masks)
        is_listed, picked = (listed == actions[:, None]).max(dim=1)
        return values, choice.log_prob(picked).where(is_listed, -torch.inf), choice.entropy()

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        """Where the masks forbid all that the features list, it is uniform over what they allow."""
        actions, choice, _ = self._judge(obs, None)
        logits = torch.full((len(actions), self._game.num_actions), _UNLISTED, device=self.device)
        found = actions >= 0
        logits[found.nonzero()[:, 0], actions[found]] = choice.logits[found]
        distribution = self.action_dist.proba_distribution(logits)
        if action_masks is not None:
            distribution.apply_masking(torch.asarray(action_masks, device=self.device, copy=True))
        return distribution

    def predict_values(self, obs: Any) -> Tensor:
        return self._judge(obs, None)[2]

    def _judge(self, obs: Any, masks: Any) -> tuple[Tensor, MaskableCategorical, Tensor]:
        """The listed actions that are legal [N, G * M], the choice among them, and the values."""
        if not isinstance(obs, dict):
            obs = _described(self._features, self._game, obs.numpy(force=True))
        actions, inputs = (
            torch.as_tensor(obs[key], device=self.device) for key in ("listed", "features")
        )
        groups = (actions >= 0).any(dim=2)
        logits = self._score(inputs, groups)

        actions = actions.flatten(1)
        if masks is not None:
            actions = self._legal(actions, torch.asarray(masks, device=self.device, copy=True))
        choice = MaskableCategorical(logits=logits, validate_args=False, masks=actions >= 0)
        mean = inputs.sum(dim=1) / groups.sum(dim=1, keepdim=True)
        return actions, choice, self.critic(torch.cat([inputs[:, 0], mean], dim=1))

    def _legal(self, listed: Tensor, masks: Tensor) -> Tensor:
        """A forced move, such as an idle seat's `wait`, need not be listed."""
        masks = masks.reshape(len(listed), -1)
        legal = listed.where(masks.gather(1, listed.clamp(min=0)).bool(), -1)
        if (unlisted := (legal < 0).all(dim=1)).any():
            allowed = masks[unlisted].long()
            if (allowed.sum(dim=1) != 1).any():
                raise ValueError(f"the features of {self._game.name} list no action that is legal")
            legal[unlisted, 0] = allowed.argmax(dim=1)
        return legal

    def _score(self, inputs: Tensor, groups: Tensor) -> Tensor:
        """The logits [N, G * M]. Groups that list no action cost nothing."""
        used, rows = groups.flatten().nonzero()[:, 0], inputs.flatten(0, 1)
        if len(used) == len(rows):
            scores: Tensor = self.scorer(rows)
        else:
            blank = rows.new_zeros(len(rows), self._features.actions_per_group)
            scores = blank.index_copy(0, used, self.scorer(rows.index_select(0, used)))
        return scores.view(len(inputs), -1)


def _described(features: Features, game: Game, observations: Floats) -> dict[str, Any]:
    return dict(zip(["listed", "features"], described(features, game, observations), strict=True))


def _perceptron(widths: list[int], outputs: int, last_gain: float) -> nn.Sequential:
    modules: list[nn.Module] = []
    for before, after in itertools.pairwise(widths):
        modules += [_linear(before, after, gain=2**0.5), nn.ReLU(inplace=True)]
    return nn.Sequential(*modules, _linear(widths[-1], outputs, last_gain))


def _linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    MaskableActorCriticPolicy.init_weights(layer, gain)
    return layer
