"""A Stable-Baselines3 policy around a network: `entities`, or a user's plain torch module."""

from typing import Any

import torch
from sb3_contrib.common.maskable.distributions import (
    MaskableCategoricalDistribution,
    MaskableDistribution,
)
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from runnerup.base.arrays import Json
from runnerup.envs.catalogue import make_game
from runnerup.train.networks.catalogue import layered_network
from runnerup.train.networks.classes import ModuleNetwork
from runnerup.train.networks.network import Network, over_legal


class ModulePolicy(MaskableActorCriticPolicy):
    def __init__(
        self,
        *args: Any,
        game_id: str,
        game_options: Json,
        module: type | str,
        keywords: dict[str, Any],
        **kwargs: Any,
    ) -> None:
        self._named: dict[str, Any] = {"game_id": game_id, "game_options": game_options}
        self._named |= {"module": module, "keywords": keywords}
        super().__init__(*args, **kwargs)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | self._named

    def _build(self, lr_schedule: Schedule) -> None:
        game = make_game(self._named["game_id"], **self._named["game_options"])
        module, keywords = self._named["module"], self._named["keywords"]
        self.network: Network = (
            layered_network(game, module, **keywords)
            if isinstance(module, str)
            else ModuleNetwork.made(game, module, keywords)
        )
        settings: dict[str, Any] = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(self.parameters(), **settings)

    def forward(
        self, obs: Any, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logits, legal, values = self._judge(obs, action_masks)
        choice = over_legal(logits, legal)
        actions = choice.logits.argmax(dim=1) if deterministic else choice.sample()
        return actions, values, choice.log_prob(actions)

    def evaluate_actions(
        self, obs: Any, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        logits, legal, values = self._judge(obs, action_masks)
        choice = over_legal(logits, legal)
        return values, choice.log_prob(actions), choice.entropy()

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        logits, legal, _ = self._judge(obs, action_masks)
        choice = MaskableCategoricalDistribution(legal.shape[1]).proba_distribution(logits)
        choice.apply_masking(legal)
        return choice

    def predict_values(self, obs: Any) -> Tensor:
        return self._judge(obs, None)[2]

    def _judge(self, obs: Tensor, masks: Any) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, the masks and the values."""
        shape = len(obs), self.network.game.num_actions
        given = torch.ones(shape) if masks is None else masks
        legal = torch.asarray(given, dtype=torch.bool, device=self.device, copy=True).view(shape)
        logits, values = self.network(obs.float(), legal)
        return logits, legal, values[:, None]
