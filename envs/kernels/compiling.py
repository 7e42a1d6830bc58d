"""The decorators that compile kernels with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from runnerup.envs.kernels.cache import KernelCache
from runnerup.envs.kernels.indexing import UnsignedIndexCompiler

_Function = TypeVar("_Function", bound=Callable[..., Any])

_ALWAYS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
_FAST: dict[str, Any] = _ALWAYS | {
    "pipeline_class": UnsignedIndexCompiler,
    # With nothing allocated, they do without Numba's runtime and its atomic reference counts.
    "_nrt": False,
}


def kernel(function: _Function) -> _Function:
    """Compile a function with Numba. An index that is out of bounds raises an IndexError."""
    return cast(
        _Function, numba.njit(boundscheck=True, forceinline=True, _nrt=True, **_ALWAYS)(function)
    )


def fast_kernel(function: _Function) -> _Function:
    """As `kernel`, but with no bounds checks, so a wrong index corrupts memory.

    It can't allocate, an index never counts from the end, and only other kernels may call it.
    """
    return cast(_Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_FAST)(function))


def entry_point(function: _Function) -> _Function:
    """A `fast_kernel` that Python calls. It is cached on disk with all that it calls."""
    if numba.config.DISABLE_JIT:
        # Hashes wrap around on purpose, which NumPy would warn of.
        return np.errstate(over="ignore")(function)
    dispatcher = numba.njit(**_FAST)(function)
    dispatcher._cache = KernelCache(dispatcher)  # noqa: SLF001 (as Numba's cache=True does)
    return cast(_Function, dispatcher)


def is_kernel(function: object) -> bool:
    return callable(function) if numba.config.DISABLE_JIT else numba.extending.is_jitted(function)
