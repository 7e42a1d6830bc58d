"""A torch module's weights, as plain arrays."""

import copy
from typing import Any, TypeVar

import torch

from runnerup.agents.policies.layers import check_weights
from runnerup.base import checks

_Module = TypeVar("_Module", bound=torch.nn.Module)


def copy_of(module: _Module) -> _Module:
    """Without an SB3 policy's last distribution, which may be part of a graph."""
    holders = [getattr(each, "action_dist", None) for each in module.modules()]
    return copy.deepcopy(
        module, {id(getattr(each, "distribution", None)): None for each in holders}
    )


@torch.no_grad()
def move_towards(module: _Module, other: _Module, share: float) -> None:
    for own, wanted in zip(module.parameters(), other.parameters(), strict=True):
        own.lerp_(wanted, share)
    for statistic, latest in zip(module.buffers(), other.buffers(), strict=True):
        statistic.copy_(latest)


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
