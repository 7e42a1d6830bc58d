"""A Stable-Baselines3 policy over a game's features."""

from typing import Any

import torch
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor
from torch.distributions import Categorical

from runnerup.agents.baselines import baselines_of
from runnerup.base.arrays import Json
from runnerup.envs.catalogue import make_game
from runnerup.train.networks.features import Groups, groups_of
from runnerup.train.networks.layered import perceptron
from runnerup.train.networks.network import over_legal


class FeaturePolicy(MaskableActorCriticPolicy):
    """It takes observations, or the fields of their `Groups` to spare it their making."""

    net_arch: list[int]

    def __init__(
        self, *args: Any, game_id: str, game_options: Json, features: str, **kwargs: Any
    ) -> None:
        self._game = make_game(game_id, **game_options)
        self._named = {"game_id": game_id, "game_options": game_options, "features": features}
        self.features_name = features
        self._features = baselines_of(self._game).features[features]
        super().__init__(*args, **kwargs)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | self._named

    def _build(self, lr_schedule: Schedule) -> None:
        size, outputs = self._features.size, self._features.actions_per_group
        self.scorer = perceptron(size, self.net_arch, outputs, last_gain=0.01)
        self.critic = perceptron(2 * size, self.net_arch, 1, last_gain=1)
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
        groups = self._groups(obs)
        logits = groups.spread(groups.scores(self.scorer), self._game.num_actions)
        distribution = self.action_dist.proba_distribution(logits)
        if action_masks is not None:
            distribution.apply_masking(torch.asarray(action_masks, device=self.device, copy=True))
        return distribution

    def predict_values(self, obs: Any) -> Tensor:
        values: Tensor = self.critic(self._groups(obs).summary())
        return values

    def _groups(self, obs: Any) -> Groups:
        if isinstance(obs, dict):
            return Groups(**obs)
        return groups_of(self._features, self._game, obs.to(self.device))

    def _judge(self, obs: Any, masks: Any) -> tuple[Tensor, Categorical, Tensor]:
        """The listed actions that are legal [N, G * M], the choice among them, and the values."""
        groups = self._groups(obs)
        logits, actions = groups.scores(self.scorer), groups.listed.flatten(1)
        if masks is not None:
            actions = self._legal(actions, torch.asarray(masks, device=self.device, copy=True))
        return actions, over_legal(logits, actions >= 0), self.critic(groups.summary())

    def _legal(self, listed: Tensor, masks: Tensor) -> Tensor:
        """A forced move, such as an idle seat's `wait`, need not be listed."""
        masks = masks.reshape(len(listed), -1)
        legal = listed.where(masks.gather(1, listed.clamp(min=0)).bool(), -1)
        if (unlisted := legal.amax(dim=1) < 0).any():
            allowed = masks[unlisted].long()
            if (allowed.sum(dim=1) != 1).any():
                raise ValueError(f"the features of {self._game.name} list no action that is legal")
            legal[unlisted, 0] = allowed.argmax(dim=1)
        return legal
