"""What a user's algorithm keeps between updates, such as a second network or a coefficient."""

import warnings
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from runnerup.base import checks
from runnerup.train.learner.trainer import Trainer
from runnerup.train.policies.modules import copy_of
from runnerup.train.runs.trees import decoded, encoded

# The settings or the trainer make these anew.
_NOT_STATE = {
    *("policy_kwargs", "rollout_buffer", "rollout_buffer_kwargs", "env", "lr_schedule", "_logger"),
    *("_custom_logger", "observation_space", "action_space", "device", "num_timesteps"),
}


def saved_attributes(trainer: Trainer, arrays: list[Any]) -> dict[str, Any]:
    saved = {}
    for name, value in vars(trainer.model).items() if _is_subclass(trainer) else ():
        first = trainer.first_attributes.get(name, ...)
        is_fixed = isinstance(value, int | float | str | None) or callable(value)
        if name in _NOT_STATE or (is_fixed and value is first and not _has_state(value)):
            continue
        try:
            saved[name] = encoded(_state_of(value, first, trainer.model.policy), arrays)
        except TypeError as error:
            warnings.warn(
                f"{trainer.settings.algorithm}'s attribute {name} can't be saved ({error}). "
                "If it changes in training, a resumed run will differ",
                stacklevel=1,
            )
    return saved


def _state_of(value: Any, first: object, policy: torch.nn.Module) -> dict[str, Any]:
    if not _has_state(value):
        return {"value": value}
    if not _has_state(first) and type(value) is not type(policy):
        raise TypeError("it was made after _setup_model")
    # The checkpoint has the policy's weights already.
    state: dict[str, Any] = {} if value is policy else {"state_dict": value.state_dict()}
    if isinstance(value, torch.nn.Module):
        state["training"] = value.training
        state["requires_grad"] = [each.requires_grad for each in value.parameters()]
    return state


def load_attributes(trainer: Trainer, saved: object, arrays: dict[str, Any]) -> None:
    model = trainer.model
    for name, tree in checks.mapping("attributes", saved).items():
        if name in _NOT_STATE or not _is_subclass(trainer):
            raise ValueError(f"it has the attribute {checks.shown(name)}, which belongs nowhere")
        state, current = (
            checks.mapping(name, decoded(tree, arrays, model.device)),
            getattr(model, name, None),
        )
        if "value" in state:
            setattr(model, name, _written_into(current, state["value"]))
            continue
        holder: Any = current if _has_state(current) else copy_of(model.policy)
        setattr(model, name, holder)
        if "state_dict" in state:
            holder.load_state_dict(state["state_dict"])
        if isinstance(holder, torch.nn.Module):
            holder.train(state["training"])
            for parameter, flag in zip(holder.parameters(), state["requires_grad"], strict=True):
                parameter.requires_grad_(flag)


def _written_into(current: Any, saved: Any) -> Any:
    """In place if it can be, since an optimiser or another attribute may hold the same object."""
    if isinstance(current, torch.Tensor) and isinstance(saved, torch.Tensor):
        current.data = saved.detach()
        return current.requires_grad_(saved.requires_grad)
    if type(current) is not type(saved):
        return saved
    if isinstance(current, np.ndarray) and (current.shape, current.dtype) == (
        saved.shape,
        saved.dtype,
    ):
        current[...] = saved
    elif isinstance(current, dict):
        entries = {key: _written_into(current.get(key), entry) for key, entry in saved.items()}
        current.clear()
        current.update(entries)
    elif isinstance(current, list | tuple):
        listed = [*map(_written_into, current, saved), *saved[len(current) :]]
        if isinstance(current, tuple):
            return tuple(listed)
        current[:] = listed
    else:
        return saved
    return current


def _is_subclass(trainer: Trainer) -> bool:
    """A run that names an algorithm counts, even if that is MaskablePPO itself."""
    return bool(trainer.settings.algorithm) or type(trainer.model) is not MaskablePPO


def _has_state(value: object) -> bool:
    return hasattr(value, "load_state_dict") and not isinstance(value, type)
