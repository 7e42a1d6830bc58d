"""Networks of plain ReLU layers, which are exported to run on NumPy alone."""

import dataclasses
import itertools
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from runnerup.agents.policies.agent import Objective, Policy
from runnerup.agents.policies.layered import LayeredPolicy
from runnerup.agents.policies.layers import Layer
from runnerup.envs.core.game import Game
from runnerup.train.networks.network import Network, rescale

_Reading = TypeVar("_Reading")


class LayeredNetwork(Network, Generic[_Reading]):
    """An actor and a critic, which share only the reading of the observations and its `parts`."""

    def __init__(
        self,
        game: Game,
        policy: str,
        actor: nn.Sequential,
        critic: nn.Sequential,
        parts: Mapping[str, nn.Linear] | None = None,
    ) -> None:
        super().__init__(game)
        self.policy, self.actor, self.critic = policy, actor, critic
        self.parts: Any = nn.ModuleDict(parts)

    @abstractmethod
    def read(self, observations: Tensor) -> _Reading: ...

    @abstractmethod
    def summary(self, reading: _Reading) -> Tensor:
        """Of each whole position, for the critic and for a memory."""

    @abstractmethod
    def logits(self, reading: _Reading, masks: Tensor, memory: Tensor | None = None) -> Tensor: ...

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        reading = self.read(observations)
        return self.logits(reading, masks), self.critic(self.summary(reading))[:, 0]

    def start_from(self, trained: Policy) -> None:
        assert isinstance(trained, LayeredPolicy)
        if trained.gru:
            raise ValueError("init is a recurrent policy, so it needs --learner recurrent_ppo")
        _load(self._linear_layers(self.actor), trained.layers)
        _load(self.parts.values(), [trained.parts[name] for name in self.parts])
        if trained.objective:
            _load(critic := self._linear_layers(self.critic), trained.critic)
            rescale(critic[-1], trained.objective, self.objective)

    def _export(self, objective: Objective | None) -> LayeredPolicy:
        parts = {name: exported(part.weight, part.bias) for name, part in self.parts.items()}
        policy = LayeredPolicy(self.policy, self._exported(self.actor), parts=parts)
        if objective is None:
            return policy
        return dataclasses.replace(policy, critic=self._exported(self.critic), objective=objective)

    def _exported(self, modules: nn.Sequential) -> list[Layer]:
        return [exported(each.weight, each.bias) for each in self._linear_layers(modules)]

    def _linear_layers(self, modules: nn.Sequential) -> list[nn.Linear]:
        plain = [nn.Linear, nn.ReLU] * (len(modules) // 2) + [nn.Linear]
        if [type(each) for each in modules] != plain:
            found = ", ".join(type(each).__name__ for each in modules)
            raise ValueError(
                f"the policy {self.policy} is exported as Linear and ReLU layers in turn, but has "
                f"{found}: name a class of your own as policy=module:name"
            )
        return [each for each in modules if isinstance(each, nn.Linear)]


class FlatNetwork(LayeredNetwork[Tensor]):
    def read(self, observations: Tensor) -> Tensor:
        return observations

    def summary(self, reading: Tensor) -> Tensor:
        return reading

    def logits(self, reading: Tensor, masks: Tensor, memory: Tensor | None = None) -> Tensor:
        logits: Tensor = self.actor(reading if memory is None else torch.hstack([reading, memory]))
        return logits


def perceptron(inputs: int, hidden: Sequence[int], outputs: int, last_gain: float) -> nn.Sequential:
    """With orthogonal first weights, as is usual for PPO."""
    widths: list[int] = [inputs, *hidden]
    modules: list[nn.Module] = []
    for before, after in itertools.pairwise(widths):
        modules += [linear(before, after, gain=2**0.5), nn.ReLU(inplace=True)]
    return nn.Sequential(*modules, linear(widths[-1], outputs, last_gain))


def linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.bias)
    return layer


def exported(weight: Tensor, bias: Tensor) -> Layer:
    return Layer(weight.numpy(force=True).T.copy(), bias.numpy(force=True).copy())


def load_layer(weight: Tensor, bias: Tensor, layer: Layer) -> None:
    if weight.T.shape != layer.weights.shape:
        raise ValueError(
            f"init has a layer of shape {layer.weights.shape}, "
            f"where this network has {tuple(weight.T.shape)}"
        )
    weight.data.copy_(torch.tensor(layer.weights.T.astype("float32")))
    bias.data.copy_(torch.tensor(layer.biases.astype("float32")))


def _load(modules: Iterable[nn.Linear], layers: Sequence[Layer]) -> None:
    for module, layer in zip(modules, layers, strict=True):
        load_layer(module.weight, module.bias, layer)
