"""What the trainer needs of any kind of policy."""

import dataclasses
from abc import ABC, abstractmethod
from typing import Any

from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import nn

from runnerup.agents.policies.agent import Policy
from runnerup.base.arrays import Floats, Json
from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True)
class Architecture(ABC):
    """Its fields after `game` are the settings of those names."""

    game: Game
    policy: str
    hidden_layers: list[int]
    policy_kwargs: Json

    @abstractmethod
    def for_sb3(self) -> tuple[type[MaskableActorCriticPolicy], dict[str, Any]]:
        """The policy's class, and its keywords."""

    @abstractmethod
    def export(self, module: MaskableActorCriticPolicy) -> Policy:
        """A copy that further training leaves alone."""

    @abstractmethod
    def from_arrays(self, arrays: dict[str, Any]) -> Policy:
        """The exported policy that has these arrays."""

    @abstractmethod
    def initialise(self, module: MaskableActorCriticPolicy, trained: Policy) -> None:
        """Give the module the weights of an exported policy of this architecture."""

    @abstractmethod
    def count_weights(self) -> int:
        """Of the exported policy."""

    def described(self, game: Game, observations: Floats) -> dict[str, Any]:
        """Arrays that the module takes instead of the observations, to spare it their making."""
        return {}

    def _layers(self) -> dict[str, Any]:
        return {"net_arch": [*self.hidden_layers], "activation_fn": nn.ReLU}
