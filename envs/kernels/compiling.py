"""The two decorators that compile kernels, and the disk cache behind them."""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core import caching, event

from runnerup.envs.kernels.indexing import UnsignedIndexCompiler

_Function = TypeVar("_Function", bound=Callable[..., Any])
_PACKAGE_ROOT = Path(__file__).resolve().parents[2]
_FOLDERS_WITH_KERNELS = ("envs", "agents")
# No kernel elsewhere reads from these, so editing them needn't recompile the games. Their own few
# kernels are renewed by Numba, which watches the file that a kernel stands in.
_UNSEEN_BY_KERNELS = {"adapters", "records", "render", "text"}
_CACHE_FAULTS = OSError, EOFError, pickle.UnpicklingError
_SETTING_THE_FOLDER = threading.Lock()  # Numba has one such setting for all threads.

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "pipeline_class": UnsignedIndexCompiler,
    # Kernels never allocate, so they do without Numba's runtime and its atomic reference counts.
    "_nrt": False,
}


def kernel(function: _Function) -> _Function:
    """Compile a function that only other kernels call."""
    return cast(
        _Function, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    )


def entry_point(function: _Function) -> _Function:
    """Compile a kernel that Python calls, and cache it on disk with all that it calls.

    Always call it with the same types. Numba numbers a function's cache files by signature,
    so processes that compile different signatures at once can swap each other's code.
    """
    if numba.config.DISABLE_JIT:
        # Hashes wrap around on purpose, which NumPy would warn of.
        return np.errstate(over="ignore")(function)
    dispatcher = numba.njit(**_OPTIONS)(function)
    if folder := _cache_folder():
        # As `cache=True` does. With a full disk there may be no place for it (RuntimeError).
        with _caching_in(folder), contextlib.suppress(RuntimeError):
            dispatcher._cache = _ExpendableCache(function)
    return cast(_Function, dispatcher)


@contextlib.contextmanager
def _caching_in(folder: Path) -> Iterator[None]:
    with _SETTING_THE_FOLDER:
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            yield
        finally:
            numba.config.CACHE_DIR = users_folder


class _ExpendableCache(caching.FunctionCache):
    """Numba's own stops the game if the disk is full, or if a crash has cut off a cached file."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except _CACHE_FAULTS:
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(*_CACHE_FAULTS):
            super().save_overload(sig, data)


@functools.cache
def _cache_folder() -> Path | None:
    """A folder for exactly these sources and flags, or None if it can't be written.

    Numba's own key misses edits to the files that a kernel calls into, and the bounds-check
    flag, so it would run stale rules. It also falls back to that key if our folder is unusable.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for name in _FOLDERS_WITH_KERNELS:
        for source in sorted((_PACKAGE_ROOT / name).rglob("*.py")):
            if _UNSEEN_BY_KERNELS.isdisjoint(
                source.relative_to(_PACKAGE_ROOT).with_suffix("").parts
            ):
                digest.update(source.read_bytes())
    try:
        root = os.environ.get("RUNNERUP_CACHE_DIR") or platformdirs.user_cache_dir("runnerup")
        folder = Path(root).expanduser().absolute() / digest.hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # RuntimeError: there is no home folder.
        return None
    return folder


class _Announcer(event.Listener):
    """Explains the pause, once in a process. Numba sends no event for what its cache holds."""

    has_spoken = False

    def on_start(self, compiling: Any) -> None:
        if not self.has_spoken and _is_ours(compiling.data["dispatcher"]):
            self.has_spoken = True
            logging.getLogger("runnerup").warning(
                "runnerup: compiling, which takes 5 to 20 seconds a game. %s",
                "The result is cached."
                if _cache_folder()
                else "To cache the result, set RUNNERUP_CACHE_DIR to a folder that can be written.",
            )

    def on_end(self, compiling: Any) -> None:
        pass


def _is_ours(dispatcher: Any) -> bool:
    return str(dispatcher.py_func.__module__).startswith("runnerup.")


event.register("numba:compile", _Announcer())
