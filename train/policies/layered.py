"""Policies that are exported as plain ReLU layers, which run on NumPy alone."""

import itertools
from abc import abstractmethod
from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from torch import nn

from runnerup.agents.policies.agent import Policy
from runnerup.agents.policies.kinds import kind_named
from runnerup.agents.policies.network import Layer, Network
from runnerup.train.policies.architecture import Architecture


class Layered(Architecture):
    @abstractmethod
    def actor(self, module: Any) -> list[nn.Module]:
        """Every module between the inputs and the logits, in order."""

    def export(self, module: MaskableActorCriticPolicy) -> Network:
        layers = [
            Layer(each.weight.numpy(force=True).T.copy(), each.bias.numpy(force=True).copy())
            for each in self._linear_layers(module)
        ]
        return Network(self.policy, layers)

    def from_arrays(self, arrays: dict[str, Any]) -> Network:
        return Network.from_arrays(arrays, self.policy, self.game)

    def initialise(self, module: MaskableActorCriticPolicy, trained: Policy) -> None:
        """A network has no critic, so the module's own stays as it was drawn."""
        layers = self.from_arrays(trained.arrays()).layers
        for linear, layer in zip(self._linear_layers(module), layers, strict=True):
            linear.weight.data.copy_(torch.tensor(layer.weights.T.astype("float32")))
            linear.bias.data.copy_(torch.tensor(layer.biases.astype("float32")))

    def count_weights(self) -> int:
        inputs, outputs = kind_named(self.policy, self.game).sizes(self.game)
        widths = [inputs, *self.hidden_layers, outputs]
        return sum((before + 1) * after for before, after in itertools.pairwise(widths))

    def _linear_layers(self, module: MaskableActorCriticPolicy) -> list[nn.Linear]:
        modules = self.actor(module)
        if [type(each) for each in modules] != [nn.Linear, nn.ReLU] * (len(modules) // 2) + [
            nn.Linear
        ]:
            found = ", ".join(type(each).__name__ for each in modules)
            raise ValueError(
                f"the policy {self.policy} is exported as Linear and ReLU layers in turn, but has "
                f"{found}: name a class of your own as policy=module:name"
            )
        return [each for each in modules if isinstance(each, nn.Linear)]


class Flat(Layered):
    def for_sb3(self) -> tuple[type[MaskableActorCriticPolicy], dict[str, Any]]:
        return MaskableActorCriticPolicy, self._layers()

    def actor(self, module: MaskableActorCriticPolicy) -> list[nn.Module]:
        extractor = module.pi_features_extractor.modules()
        before = [each for each in extractor if type(each) not in (FlattenExtractor, nn.Flatten)]
        return [*before, *module.mlp_extractor.policy_net, module.action_net]
