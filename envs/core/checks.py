"""Checks on what users pass in. Each returns the clean value, or raises a ValueError naming it.

Kernels don't check bounds, so nothing reaches one without passing through here.
"""

import difflib
import reprlib
from collections.abc import Collection, Mapping
from typing import Any, TypeAlias

import numpy as np

from runnerup.envs.core.arrays import Ints

MAX_SEED = 2**64 - 1
_Number: TypeAlias = int | float | np.integer | np.floating


class _ShortRepr(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to print integers of thousands of digits.
        return super().repr_int(x, level) if x.bit_length() < 256 else "a huge number"


_SHORT = _ShortRepr()
_SHORT.maxstring = _SHORT.maxother = 60


def shown(value: object) -> str:
    """`value` as an error message quotes it: short, and on one line."""
    plain = value.item() if isinstance(value, np.generic) else value
    return " ".join(_SHORT.repr(plain).splitlines())


def integer(name: str, value: object, low: int, high: int) -> int:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, int | np.integer) and type(value) is not bool and low <= value <= high:
        return int(value)
    wanted = str(low) if low == high else f"an integer from {low} to {high}"
    raise ValueError(f"{name} must be {wanted}, not {shown(value)}")


def seed(value: object, name: str = "seed") -> int:
    return integer(name, value, 0, MAX_SEED)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be true or false, not {shown(value)}")
    return bool(value)


def items(name: str, value: object, fewest: int, most: int | None = None) -> list[Any]:
    """A list of `fewest` to `most` entries; of exactly `fewest` if there is no `most`."""
    most = fewest if most is None else most
    if not isinstance(value, list | tuple | range | np.ndarray) or getattr(value, "ndim", 1) == 0:
        raise ValueError(f"{name} must be a list, not {shown(value)}")
    if not fewest <= len(value) <= most:
        wanted = str(fewest) if fewest == most else f"{fewest} to {most}"
        raise ValueError(f"{name} must have {wanted} entries, not {len(value)}")
    return list(value)


def integers(
    name: str, value: object, low: int, high: int, fewest: int, most: int | None = None
) -> list[int]:
    entries = items(name, value, fewest, most)
    return [integer(f"{name}[{index}]", entry, low, high) for index, entry in enumerate(entries)]


def flags(name: str, value: object, count: int) -> list[bool]:
    return [
        flag(f"{name}[{index}]", entry) for index, entry in enumerate(items(name, value, count))
    ]


def real(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, _Number) and type(value) is not bool and low <= value <= high:
        return float(value)
    raise ValueError(f"{name} must be a number from {low} to {high}, not {shown(value)}")


def one_of(name: str, value: object, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise unknown(name, value, known)
    return value


def keys(
    name: str, value: object, required: Collection[str], optional: Collection[str] = ()
) -> Mapping[str, Any]:
    """A mapping with all of the required keys, and no others but the optional ones."""
    if not isinstance(value, Mapping):
        raise ValueError(f"{name} must be a mapping, not {shown(value)}")
    for key in value:
        one_of(f"{name} key", key, [*required, *optional])
    for key in required:
        if key not in value:
            raise ValueError(f"{name} lacks the key {key!r}")
    return value


def unknown(name: str, value: object, known: Collection[str]) -> ValueError:
    """The error for a name that isn't among `known`, with the closest one as a suggestion."""
    close = difflib.get_close_matches(value[:100].lower(), known) if isinstance(value, str) else []
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"
    return ValueError(f"unknown {name} {shown(value)}: {hint}")


def integer_array(name: str, value: object, shape: tuple[int, ...]) -> Ints:
    """A C-ordered, writable int64 array, which is the one kind that kernels are compiled for."""
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have shape {shape}, not {shown(value)}") from None
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    if array.dtype.kind not in "iu":
        raise ValueError(f"{name} must be integers, not {array.dtype}")
    return array.astype(np.int64, order="C")
