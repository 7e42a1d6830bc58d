"""A digest of all that Numba compiles into a kernel: its code, its constants and its callees.

It is taken from the objects and not from their files, so it also holds for a notebook's cells,
and for a file that was edited after it was imported.
"""

import enum
import hashlib
import weakref
from collections.abc import Sequence
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from runnerup.envs.kernels import vectors

# What these hold is fixed by the versions and files that name the cache's folder.
_LIBRARIES = {"builtins", "cmath", "math", "numba", "numpy", "operator", "_operator"}
_PLAIN = int | float | complex | str | bytes | range | slice | np.dtype | None
_FIRST_SEEN: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()


class _UnknownError(Exception):
    """Nothing shows what Numba makes of this value."""


def fingerprint(kernel: Any) -> str | None:
    """None if the kernel can't be told from another, and so must not be cached."""
    try:
        return _Walk().kernel(kernel)
    except _UnknownError:
        return None


class _Walk:
    def __init__(self) -> None:
        self._digests: dict[Any, str] = {}

    def kernel(self, kernel: Any) -> str:
        if kernel not in self._digests:
            function, self._digests[kernel] = kernel.py_func, ""
            names = _names_in(function.__code__)
            cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
            parts = (
                function.__module__,  # Loading the compiled code imports it.
                self._value((function.__code__, cells, function.__defaults__), names, ()),
                self._members(function.__globals__, names, ()),
                sorted(kernel.targetoptions.items()),
                kernel.locals,
                kernel._compiler.pipeline_class.__name__,  # noqa: SLF001
            )
            self._digests[kernel] = digest = hashlib.sha256(repr(parts).encode()).hexdigest()
            # Numba may have compiled it with the constants as they were before.
            is_ours = function.__module__.startswith("runnerup.")
            first = "" if kernel.signatures and not is_ours else digest
            if _FIRST_SEEN.setdefault(kernel, first) != digest:
                raise _UnknownError
        return self._digests[kernel]

    def _members(
        self, members: dict[str, Any], names: list[str], within: Sequence[ModuleType]
    ) -> object:
        return [(n, self._value(members[n], names, within)) for n in names if n in members]

    def _value(self, value: Any, names: list[str], within: Sequence[ModuleType]) -> object:
        """`names` are all that the kernel could read from a module."""
        if is_jitted(value):
            # A callee that isn't inlined, as one that recurs can't be, is linked by its name. An
            # older one of that name, which another process compiled, could take its place.
            if not value.targetoptions.get("forceinline") or not self.kernel(value):
                raise _UnknownError
            return self.kernel(value)
        if isinstance(value, np.ndarray | np.generic):
            return value.dtype.descr, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if isinstance(value, _PLAIN | enum.Enum) or value is Ellipsis:
            return repr(value)
        if isinstance(value, tuple | frozenset):
            entries = value if isinstance(value, tuple) else sorted(value, key=repr)
            return getattr(value, "_fields", ()), [self._value(e, names, within) for e in entries]
        if isinstance(value, enum.EnumType):
            return list(map(repr, value.__members__.items()))
        if isinstance(value, CodeType):
            spelling = value.co_code, value.co_exceptiontable, value.co_names, value.co_varnames
            return spelling, value.co_freevars, self._value(value.co_consts, names, within)
        if isinstance(value, ModuleType):
            if value in within or _is_library(value.__name__):
                return value.__name__
            return self._members(vars(value), names, [*within, value])
        if isinstance(value, np.ufunc) and getattr(np, value.__name__, None) is value:
            return repr(value)
        is_named = isinstance(value, type | FunctionType | BuiltinFunctionType)
        if is_named and _is_library(str(value.__module__)):
            return value.__module__, value.__qualname__
        raise _UnknownError


def _names_in(code: CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return sorted({*code.co_names, *(name for each in inner for name in _names_in(each))})


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES or module == vectors.__name__
