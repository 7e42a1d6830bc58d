"""Checks on what users pass in. Each returns the clean value, or raises a ValueError naming it.

Kernels don't check bounds, so nothing reaches one without passing through here.
"""

import difflib
import re
import reprlib
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeAlias, TypeGuard, cast

import numpy as np
from numpy.typing import NDArray

from runnerup.base.arrays import Bools, Ints

MAX_SEED = 2**64 - 1
_LONGEST_NAME = 100
_LONGEST_QUOTE = 160
_SLACK = 100  # A list that is only a little too long is converted, so an error can give its shape.
_NO_NUMBERS = bool, np.timedelta64  # Though both are kinds of integer.
_Integer: TypeAlias = int | np.integer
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
    return shortened(" ".join(_SHORT.repr(plain).splitlines()), _LONGEST_QUOTE)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest // 2]}...{text[-longest // 2 :]}"


def integer(name: str, value: object, low: int, high: int) -> int:
    """`value` as an int from `low` to `high`, or else a ValueError that names `name`."""
    if not isinstance(value, int | np.generic) and getattr(value, "ndim", None) == 0:
        value = cast(Any, value).item()  # An array or a tensor, of any library.
    if isinstance(value, _Integer) and type(value) not in _NO_NUMBERS and low <= value <= high:
        return int(value)
    wanted = str(low) if low == high else f"an integer from {low} to {high}"
    raise ValueError(f"{name} must be {wanted}, not {shown(value)}")


def seed(value: object, name: str = "seed") -> int:
    return integer(name, value, 0, MAX_SEED)


def flag(name: str, value: object) -> bool:
    """`value` as a bool, or else a ValueError that names `name`."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be true or false, not {shown(value)}")
    return bool(value)


def items(name: str, value: object, fewest: int, most: int | None = None) -> list[Any]:
    """A list of `fewest` to `most` entries; of exactly `fewest` if there is no `most`."""
    most = fewest if most is None else most
    if not is_list(value):
        raise ValueError(f"{name} must be a list, not {shown(value)}")
    if not fewest <= _length(value) <= most:
        wanted = str(fewest) if fewest == most else f"{fewest} to {most}"
        raise ValueError(f"{name} must have {wanted} entries, not {shown(_length(value))}")
    return list(value)


def is_list(value: object) -> TypeGuard[Collection[Any]]:
    return isinstance(value, list | tuple | range | np.ndarray) and getattr(value, "ndim", 1) > 0


def _length(value: Collection[Any]) -> int:
    if isinstance(value, range):  # `len` overflows on a long one.
        return max(-((value.start - value.stop) // value.step), 0)
    return len(value)


def integers(
    name: str, value: object, low: int, high: int, fewest: int, most: int | None = None
) -> list[int]:
    """A list of `fewest` to `most` such integers; of exactly `fewest` if there is no `most`."""
    entries = items(name, value, fewest, most)
    return [integer(f"{name}[{index}]", entry, low, high) for index, entry in enumerate(entries)]


def flags(name: str, value: object, count: int) -> list[bool]:
    return [
        flag(f"{name}[{index}]", entry) for index, entry in enumerate(items(name, value, count))
    ]


def real(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, _Number) and type(value) not in _NO_NUMBERS and low <= value <= high:
        return float(value)
    raise ValueError(f"{name} must be a number from {low} to {high}, not {shown(value)}")


def one_of(name: str, value: object, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise unknown(name, value, known)
    return value


def meant(value: object, known: Collection[str]) -> str | None:
    """The known name that `value` spells, in any letter case and with any punctuation."""
    if not isinstance(value, str) or len(value) > _LONGEST_NAME:
        return None
    plain = "_".join(re.findall(r"[^\W_]+", value.lower()))
    return plain if plain in known else None


def named(name: str, value: object, known: Collection[str]) -> str:
    """As `one_of`, for a name that people type."""
    return meant(value, known) or one_of(name, value, known)


def mapping(name: str, value: object) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise ValueError(f"{name} must be a mapping, not {shown(value)}")
    return value


def keys(
    name: str, value: object, required: Collection[str], optional: Collection[str] = ()
) -> Mapping[str, Any]:
    """A mapping with all of the required keys, and no others but the optional ones."""
    value = mapping(name, value)
    known = dict.fromkeys([*required, *optional])
    for key in value:
        one_of(f"{name} key", key, known)
    for key in required:
        if key not in value:
            raise ValueError(f"{name} lacks the key {key!r}")
    return value


def unknown(
    name: str, value: object, known: Collection[str], also: Collection[str] = ()
) -> ValueError:
    """The error for a name that isn't among `known`. `also` describes what else would do."""
    hint = suggestion(value, known) or f"choose from {', '.join([*known, *also])}"
    return ValueError(f"unknown {name} {shown(value)}: {hint}")


def suggestion(value: object, known: Collection[str]) -> str:
    """It is empty if nothing is close."""
    typed = value[:_LONGEST_NAME].lower() if isinstance(value, str) else ""
    close = difflib.get_close_matches(typed, known)
    return f"did you mean {close[0]!r}?" if close else ""


def integer_array(name: str, value: object, shape: tuple[int, ...], copy: bool = True) -> Ints:
    """A C-ordered, writable int64 array, which is the one kind that kernels are compiled for."""
    array = value if type(value) is np.ndarray else _as_array(value, shape)
    if array is None or array.shape != shape:
        found = shown(value) if array is None or value is None else array.shape
        raise ValueError(f"{name} must have shape {shape}, not {found}")
    if array.dtype.kind not in "iu":
        raise ValueError(f"{name} must be integers, not {array.dtype}")
    return array.astype(np.int64, order="C", copy=copy or not array.flags.behaved)


def flag_array(name: str, value: object, count: int) -> Bools:
    array = _as_array(value, (count,))
    if array is None or array.dtype != np.bool_ or array.shape != (count,):
        raise ValueError(f"{name} must be {count} Booleans, not {shown(value)}")
    return array.copy()


def _as_array(value: object, shape: tuple[int, ...]) -> NDArray[Any] | None:
    """None for what makes no array, or might make one that is far too large."""
    first = value
    for length in (*shape, 0):
        if not isinstance(first, Sequence) or not first:
            break
        if _length(first) > length + _SLACK:
            return None
        first = first[0]
    try:
        return np.asarray(value)
    except (ValueError, TypeError, OverflowError, RuntimeError, MemoryError):
        return None
