"""What a subclass of MaskablePPO keeps between updates, such as a second network or a coefficient.

Each attribute is saved exactly, is as `_setup_model` made it, or is named as unsaved.
"""

import collections
import contextlib
import io
import warnings
from typing import Any

import cloudpickle
import numpy as np
import torch
from sb3_contrib import MaskablePPO

from runnerup.base import checks
from runnerup.base.text import listed
from runnerup.train.learners.ppo.optimizers import load_in_place
from runnerup.train.nested_state import encoded
from runnerup.train.networks.modules import copy_of

# The settings or the learner make these anew.
_NOT_STATE = {
    *("policy_kwargs", "rollout_buffer", "rollout_buffer_kwargs", "env", "_logger"),
    *("_custom_logger", "observation_space", "action_space", "device", "num_timesteps"),
}
_PART = "a part of the model"  # The key that stands for one, in place of a copy.
_REMEDY = (
    "Make it in _setup_model, and give it a state_dict and a load_state_dict. "
    "If it doesn't affect training, add it to _excluded_save_params"
)


class Attributes:
    def __init__(self, model: MaskablePPO, algorithm: str) -> None:
        """A run that names an `algorithm` counts as a subclass, even if that is MaskablePPO."""
        self._model, self._algorithm = model, algorithm
        self._is_subclass = bool(algorithm) or type(model) is not MaskablePPO
        self._first = self._current()
        self._fingerprints = {name: self._fingerprint(each) for name, each in self._first.items()}
        self._unsaved: list[str] = []

    def state_dict(self) -> dict[str, Any]:
        saved, unsaved = {}, []
        parts = {id(part): name for name, part in self._parts().items()}
        for name, value in self._current().items():
            if isinstance(value, int | float | str | None) and value is self._first.get(name, ...):
                continue
            try:
                encoded(state := self._state_of(name, value, parts), [])
                saved[name] = state
            except TypeError:
                if not self._is_as_at_first(name, value):
                    unsaved.append(name)
        if new := [name for name in self._unexcused(unsaved) if name not in self._unsaved]:
            self._unsaved += new
            warnings.warn(
                f"{self._algorithm} changes {listed(new)}, which can't be saved, so this run "
                f"can't be resumed. {_REMEDY}",
                stacklevel=1,
            )
        return {"attributes": saved, "unsaved": unsaved}

    def load_state_dict(self, stored: dict[str, Any]) -> None:
        model = self._model
        self._unsaved = [*map(str, checks.items("unsaved", stored["unsaved"], 0, 10_000))]
        saved = checks.mapping("attributes", stored["attributes"])
        for name in saved:
            if name in _NOT_STATE or not self._is_subclass:
                raise ValueError(
                    f"it has the attribute {checks.shown(name)}, which belongs nowhere"
                )
            if "value" not in checks.mapping(name, saved[name]):
                setattr(model, name, self._holder_with(name, saved[name]))
        parts = self._parts()
        for name in (name for name in saved if "value" in saved[name]):
            value = _written_into(getattr(model, name, None), saved[name]["value"], parts)
            setattr(model, name, value)

    def refuse_unsaved(self) -> None:
        if names := self._unexcused(self._unsaved):
            raise ValueError(
                f"{self._algorithm}'s {listed(names)} could not be saved, so a resumed run would "
                f"differ from an unbroken one. {_REMEDY}"
            )

    def _current(self) -> dict[str, Any]:
        attributes = vars(self._model) if self._is_subclass else {}
        return {name: value for name, value in attributes.items() if name not in _NOT_STATE}

    def _unexcused(self, names: list[str]) -> list[str]:
        return sorted({*names} - {*self._model._excluded_save_params()})  # noqa: SLF001

    def _parts(self) -> dict[str, Any]:
        """What is restored in place, so that an attribute that refers to it must go on doing so."""
        holders = {name: each for name, each in self._first.items() if _has_state(each)}
        holders |= {"policy": self._model.policy, "optimizer": self._model.policy.optimizer}
        parts: dict[str, Any] = {}
        for name, holder in holders.items():
            parts[name] = holder
            if isinstance(holder, torch.nn.Module):
                inner = [
                    *holder.named_modules(),
                    *holder.named_parameters(),
                    *holder.named_buffers(),
                ]
                parts |= {f"{name}.{path}": part for path, part in inner if path}
            elif isinstance(holder, torch.optim.Optimizer):
                parts |= {f"{name}.groups": holder.param_groups, f"{name}.state": holder.state}
                parts |= {f"{name}.group {n}": each for n, each in enumerate(holder.param_groups)}
        return parts

    def _state_of(self, name: str, value: Any, parts: dict[int, str]) -> dict[str, Any]:
        policy = self._model.policy
        is_made_anew = _has_state(self._first.get(name))
        if not _has_state(value) or (id(value) in parts and not is_made_anew):
            return {"value": _with_parts_named(value, parts)}
        if not is_made_anew and type(value) is not type(policy):
            raise TypeError("it was made after _setup_model")
        # The checkpoint has the policy's weights already.
        state: dict[str, Any] = {} if value is policy else {"state_dict": value.state_dict()}
        if isinstance(value, torch.nn.Module):
            state["training"] = value.training
            state["requires_grad"] = [each.requires_grad for each in value.parameters()]
        return state

    def _holder_with(self, name: str, state: dict[str, Any]) -> Any:
        current = getattr(self._model, name, None)
        holder: Any = current if _has_state(current) else copy_of(self._model.policy)
        if "state_dict" in state:
            load_in_place(holder, state["state_dict"])
        if isinstance(holder, torch.nn.Module):
            holder.train(state["training"])
            for parameter, flag in zip(holder.parameters(), state["requires_grad"], strict=True):
                parameter.requires_grad_(flag)
        return holder

    def _is_as_at_first(self, name: str, value: object) -> bool:
        if value is not self._first.get(name) or self._fingerprints[name] is None:
            return False
        return self._fingerprint(value) == self._fingerprints[name]

    def _fingerprint(self, value: object) -> bytes | None:
        """Its pickle, which is never loaded. That shows even a change inside a closure."""
        saved_anyway = {id(self._model), *map(id, self._parts().values())}
        pickler = cloudpickle.Pickler(content := io.BytesIO())
        pickler.persistent_id = lambda each: id(each) if id(each) in saved_anyway else None
        with contextlib.suppress(Exception):
            pickler.dump(value)
            return content.getvalue()
        return None


def _with_parts_named(value: Any, parts: dict[int, str]) -> Any:
    if id(value) in parts:
        return {_PART: parts[id(value)]}
    if type(value) in (dict, collections.OrderedDict):
        return {key: _with_parts_named(entry, parts) for key, entry in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_with_parts_named(entry, parts) for entry in value)
    return value


def _written_into(current: Any, saved: Any, parts: dict[str, Any]) -> Any:
    """In place if it can be, since an optimiser or another attribute may hold the same object."""
    if isinstance(saved, dict) and _PART in saved:
        return parts[saved[_PART]]
    if isinstance(current, torch.Tensor) and isinstance(saved, torch.Tensor):
        current.data = saved.detach().to(current.device)
        return current.requires_grad_(saved.requires_grad)
    if isinstance(saved, dict):
        holder = current if isinstance(current, dict) else {}
        entries = {key: _written_into(holder.get(key), each, parts) for key, each in saved.items()}
        holder.clear()
        holder.update(entries)
        return holder
    if isinstance(saved, list | tuple):
        earlier: Any = current if type(current) is type(saved) else []
        padded = [*earlier, *(None for _ in saved)]
        items = [_written_into(old, new, parts) for old, new in zip(padded, saved, strict=False)]
        if isinstance(saved, tuple):
            return tuple(items)
        earlier[:] = items
        return earlier
    is_array = isinstance(current, np.ndarray) and isinstance(saved, np.ndarray)
    if is_array and (current.shape, current.dtype) == (saved.shape, saved.dtype):
        current[...] = saved
        return current
    return saved


def _has_state(value: object) -> bool:
    return hasattr(value, "load_state_dict") and not isinstance(value, type)
