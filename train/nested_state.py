"""Nested state, such as an optimiser's, as JSON that points to plain arrays. Nothing is pickled."""

import collections
import math
from typing import Any

import numpy as np
import torch

from runnerup.base import checks


def encoded(value: Any, arrays: list[Any]) -> Any:
    """It adds to `arrays`, and raises a TypeError for what is not plain data."""

    def inner(entries: Any) -> list[Any]:
        return [encoded(entry, arrays) for entry in entries]

    if isinstance(value, torch.Tensor | np.ndarray | np.generic):
        array = value.numpy(force=True) if isinstance(value, torch.Tensor) else np.asarray(value)
        if array.dtype.kind not in "biuf":
            raise TypeError(f"an array of {array.dtype} is not plain data")
        arrays.append(array)
        if isinstance(value, torch.Tensor):
            return {"tensor": [len(arrays) - 1, value.device.type != "cpu", value.requires_grad]}
        return {"scalar" if isinstance(value, np.generic) else "array": len(arrays) - 1}
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if isinstance(value, int | float | str | None):
        return value
    if type(value) in (dict, collections.OrderedDict):
        return {"dict": [inner(value.keys()), [_at(key, value[key], arrays) for key in value]]}
    if type(value) is collections.deque:
        return {"deque": [inner(value), value.maxlen]}
    if type(value) in (list, tuple):
        return inner(value) if type(value) is list else {"tuple": inner(value)}
    raise TypeError(f"{type(value).__name__} is not plain data")


def _at(key: object, value: Any, arrays: list[Any]) -> Any:
    try:
        return encoded(value, arrays)
    except TypeError as error:
        raise TypeError(f"in {checks.shown(key)}, {error}") from None


def decoded(tree: Any, arrays: dict[str, Any], device: torch.device | str = "cpu") -> Any:
    """`arrays` are by their number."""
    if isinstance(tree, list):
        return [decoded(entry, arrays, device) for entry in tree]
    match tree:
        case {"tensor": [int(number), bool(is_on_device), bool(learns)]}:
            where = device if is_on_device else "cpu"
            return torch.tensor(arrays[str(number)], device=where, requires_grad=learns)
        case {"array": int(number)}:
            return arrays[str(number)].copy()
        case {"scalar": int(number)}:
            return arrays[str(number)][()]
        case {"float": "inf" | "-inf" | "nan" as text}:
            return float(text)
        case {"dict": [list(keys), list(values)]}:
            keys, values = decoded([keys, values], arrays, device)
            try:
                return dict(zip(keys, values, strict=True))
            except TypeError:
                raise ValueError(f"{checks.shown(keys)} can't be a mapping's keys") from None
        case {"deque": [list(entries), int() | None as longest]}:
            return collections.deque(decoded(entries, arrays, device), longest)
        case {"tuple": list(entries)}:
            return tuple(decoded(entries, arrays, device))
        case dict():
            raise ValueError(f"{checks.shown(tree)} is no part of a state")
    return tree
