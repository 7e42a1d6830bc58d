"""The decorators that compile kernels with Numba."""

import warnings
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar, cast

import numba
import numpy as np
from numba.core import registry

from runnerup.envs.kernels.cache import KernelCache
from runnerup.envs.kernels.pipeline import (
    DisjointArraysCompiler,
    LongLoopCompiler,
    ShortLoopCompiler,
)

_Function = TypeVar("_Function", bound=Callable[..., Any])

_ALWAYS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
_FAST: dict[str, Any] = _ALWAYS | {
    # With nothing allocated, they do without Numba's runtime and its atomic reference counts.
    "_nrt": False,
    "no_cfunc_wrapper": True,
}

# A game's new version may add fields to its records, and reuse kernels that read only the old ones.
warnings.filterwarnings("ignore", ".*has been considered a subtype", numba.NumbaWarning)


class _ForKernelsOnly(registry.CPUDispatcher):
    """It compiles faster with no wrapper for Python, but Numba would then crash on a call."""

    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError(f"{self.__name__} is a fast kernel, which only other kernels can call")


def kernel(function: _Function) -> _Function:
    """Compile a function with Numba. An index that is out of bounds raises an IndexError."""
    return cast(
        _Function, numba.njit(boundscheck=True, forceinline=True, _nrt=True, **_ALWAYS)(function)
    )


def fast_kernel(function: _Function) -> _Function:
    """As `kernel`, but with no bounds checks, so a wrong index corrupts memory.

    It can't allocate, an index never counts from the end, and only other kernels may call it.
    Its loops are taken to be short, and are not vectorized.
    """
    return _for_kernels_only(function, ShortLoopCompiler)


def long_loop_kernel(function: _Function) -> _Function:
    """A `fast_kernel` whose loops are long enough for LLVM to vectorize them."""
    return _for_kernels_only(function, LongLoopCompiler)


def _for_kernels_only(function: _Function, compiler: type) -> _Function:
    options = _FAST | {"pipeline_class": compiler}
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, **options)(function)
    if not numba.config.DISABLE_JIT:
        compiled.__class__ = _ForKernelsOnly
    return cast(_Function, compiled)


def entry_point(function: _Function) -> _Function:
    """A `fast_kernel` that Python calls. It is cached on disk with all that it calls."""
    return _for_python(function, LongLoopCompiler)


def disjoint_entry_point(function: _Function) -> _Function:
    """An `entry_point` whose arrays never overlap, so a write to one needn't reload the others."""
    return _for_python(function, DisjointArraysCompiler)


def _for_python(function: _Function, compiler: type) -> _Function:
    if numba.config.DISABLE_JIT:
        # Hashes wrap around on purpose, which NumPy would warn of.
        return np.errstate(over="ignore")(function)
    dispatcher = numba.njit(pipeline_class=compiler, **_FAST)(function)
    dispatcher._cache = KernelCache(dispatcher)  # noqa: SLF001 (as Numba's cache=True does)
    return cast(_Function, dispatcher)


def is_kernel(function: object) -> bool:
    return callable(function) if numba.config.DISABLE_JIT else numba.extending.is_jitted(function)
