"""Any Stable-Baselines3 policy, as an agent's."""

import copy
import dataclasses
from collections.abc import Callable
from typing import Any, Self

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from runnerup.agents.policies.network import check_weights
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Json
from runnerup.base.importing import with_classes_named
from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True, eq=False)
class TorchPolicy:
    module: MaskableActorCriticPolicy
    keywords: dict[str, Any]  # Those that the module was made with.
    normalise: Callable[[Floats], Any] | None = None

    def logits(self, game: Game, observations: Floats, masks: Bools) -> Floats:
        seen = self.normalise(observations) if self.normalise else observations
        self.module.set_training_mode(False)
        with torch.no_grad():
            choice: Any = self.module.get_distribution(self.module.obs_to_tensor(seen)[0], masks)
        logits: Floats = choice.distribution.logits.numpy(force=True)
        return logits

    def architecture(self) -> Json:
        # Stable-Baselines3's defaults are not ours, so they are spelt out.
        own = {"net_arch": self.module.net_arch, "activation_fn": self.module.activation_fn}
        keywords = with_classes_named("policy_kwargs", own | self.keywords)
        named = {"policy": with_classes_named("policy", type(self.module))}
        if isinstance(keywords["net_arch"], list) and keywords["net_arch"]:
            named["hidden_layers"] = keywords.pop("net_arch")
        return named | {"policy_kwargs": keywords}

    def arrays(self) -> dict[str, Any]:
        return arrays_of(self.module)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # It has no memory of a game, so seats can share it.


def copy_of(module: MaskableActorCriticPolicy) -> MaskableActorCriticPolicy:
    """Without its last distribution, whose tensors may be part of a graph and can't be copied."""
    return copy.deepcopy(module, {id(getattr(module.action_dist, "distribution", None)): None})


def arrays_of(module: torch.nn.Module) -> dict[str, Any]:
    return {name: tensor.numpy(force=True) for name, tensor in module.state_dict().items()}


def load_arrays(module: torch.nn.Module, arrays: dict[str, Any]) -> None:
    own, trained = arrays_of(module), dict(module.named_parameters())
    for name, array in checks.keys("the policy", arrays, own).items():
        if (array.shape, array.dtype) != (own[name].shape, own[name].dtype):
            raise ValueError(
                f"{name} has shape {array.shape} and type {array.dtype}, "
                f"but the policy needs {own[name].shape} and {own[name].dtype}"
            )
        if name in trained:
            check_weights(name, array)
    module.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
