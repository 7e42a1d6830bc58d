"""MaskablePPO's optimiser, Adam or SOAP: choosing it, and restoring its state."""

from typing import Any

import torch

from runnerup.agents.policies.layers import check_weights
from runnerup.base import checks
from runnerup.train.learners.descent import SOAP_KEYWORDS, Soap
from runnerup.train.settings import ADAM

_MOMENTS = ["exp_avg", "exp_avg_sq"]


def with_optimizer(policy_kwargs: dict[str, Any], optimizer: str) -> dict[str, Any]:
    if optimizer == ADAM:  # It is Stable-Baselines3's own.
        return policy_kwargs
    if "optimizer_class" in policy_kwargs:
        raise ValueError(f"policy_kwargs name an optimizer_class, so set optimizer={ADAM}")
    keywords = SOAP_KEYWORDS | policy_kwargs.get("optimizer_kwargs", {})
    return policy_kwargs | {"optimizer_class": Soap, "optimizer_kwargs": keywords}


def load_optimizer(optimizer: torch.optim.Optimizer, is_stock: bool, saved: object) -> None:
    stored = dict(checks.keys("the optimizer", saved, ["state"], ["param_groups"]))
    check_state(optimizer, stored["state"])
    # Only the settings decide our one group, but for SOAP's count of its steps.
    if is_stock and type(optimizer) in _CHECKS and len(optimizer.param_groups) == 1:
        is_soap = type(optimizer) is Soap
        counts = _steps_in(stored.get("param_groups")) if is_soap else {}
        stored["param_groups"] = [optimizer.state_dict()["param_groups"][0] | counts]
    load_in_place(optimizer, optimizer.state_dict() | stored)


def load_in_place(holder: Any, state: Any) -> None:
    """An optimiser would replace its groups and its state, which an algorithm may refer to."""
    if not isinstance(holder, torch.optim.Optimizer):
        holder.load_state_dict(state)
        return
    groups, moments = holder.param_groups, holder.state
    kept: list[Any] = [*groups, moments]
    holder.load_state_dict(state)
    for own, loaded in zip(kept, [*holder.param_groups, holder.state], strict=True):
        own.clear()
        own.update(loaded)
    holder.param_groups, holder.state = groups, moments


def check_state(optimizer: torch.optim.Optimizer, states: object) -> None:
    """Of our two optimisers. Another's is its own affair."""
    if check := _CHECKS.get(type(optimizer)):
        groups = optimizer.param_groups
        parameters = dict(enumerate(each for group in groups for each in group["params"]))
        for index, state in checks.mapping("the optimizer's state", states).items():
            label = f"the optimizer's parameter {checks.shown(index)}"
            if index not in parameters:
                raise ValueError(f"{label} is not the policy's")
            check(label, state, parameters[index].shape)


def _steps_in(groups: object) -> dict[str, int]:
    (group,) = checks.items("the optimizer's groups", groups, 1)
    steps = checks.mapping("the optimizer's group", group).get("step", 0)
    return {"step": checks.integer("the optimizer's step", steps, 0, checks.MAX_SEED)}


def _check_adam(label: str, state: Any, shape: tuple[int, ...]) -> None:
    for name, tensor in checks.keys(label, state, ["step", *_MOMENTS], ["max_exp_avg_sq"]).items():
        _check_tensor(label, name, tensor, () if name == "step" else shape)


def _check_soap(label: str, state: Any, shape: tuple[int, ...]) -> None:
    checks.keys(label, state, [*_MOMENTS, "GG", "Q", "precondition_frequency", "shampoo_beta"])
    checks.integer(f"{label}'s frequency", state["precondition_frequency"], 1, checks.MAX_SEED)
    checks.real(f"{label}'s beta", state["shampoo_beta"], 0, 1)
    for name in _MOMENTS:
        _check_tensor(label, name, state[name], shape)
    for name in ("GG", "Q"):
        matrices = checks.items(f"{label}'s {name}", state[name], len(shape))
        for side, matrix in zip(shape, matrices, strict=True):
            if not (isinstance(matrix, list) and not matrix):  # That is a side with no basis.
                _check_tensor(label, name, matrix, (side, side))


def _check_tensor(label: str, name: str, tensor: object, shape: tuple[int, ...]) -> None:
    if not isinstance(tensor, torch.Tensor) or tensor.shape != shape:
        raise ValueError(f"{label} needs {name} of shape {tuple(shape)}")
    check_weights(f"{label}'s {name}", tensor.numpy(force=True))
    if name.endswith(("step", "_sq")) and (tensor < 0).any():
        raise ValueError(f"{label} has a negative count or variance")


_CHECKS: dict[type, Any] = {torch.optim.Adam: _check_adam, Soap: _check_soap}
