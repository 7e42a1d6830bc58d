"""The disk cache of compiled kernels: one file for each function, signature and kind of machine.

Numba's own cache misses an edit to what a kernel calls, so it would run stale rules. And its files
are numbered in a shared index, so two processes that write at once can swap each other's code.
"""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import sys
import tempfile
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import caching, compiler, serialize

from runnerup.base.writing import write_atomically
from runnerup.envs.kernels import indexing, inlining, instructions, loop_hints, pipeline, vectors
from runnerup.envs.kernels.fingerprints import fingerprint


class KernelCache(caching.NullCache):
    """A full disk or a cut-off file only costs another compilation."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher
        self._name = dispatcher.py_func.__name__.strip("<>")

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        if path := self._path(sig, target_context.codegen()):
            with contextlib.suppress(OSError, EOFError, ImportError, pickle.UnpicklingError):
                payload = pickle.loads(path.read_bytes())
                return compiler.CompileResult._rebuild(target_context, *payload)
            # Loops of two games, compiled by two processes, would otherwise share a symbol.
            self._dispatcher.py_func.__qualname__ = path.stem
        _announce_compiling()
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        path = self._path(sig, cres.codegen)
        if path and not cres.library.has_dynamic_globals:  # Those are addresses in this process.
            with contextlib.suppress(OSError):
                write_atomically(path, serialize.dumps(cres._reduce()))

    def _path(self, sig: Any, codegen: Any) -> Path | None:
        folder, code = _folder_for(codegen.magic_tuple()), fingerprint(self._dispatcher)
        if folder is None or code is None:
            return None
        return folder / f"{self._name}_{_digest(code, sig)}.nbc"


@functools.cache
def _folder_for(processor: tuple[str, ...]) -> Path | None:
    """For this CPU's model and features, and this compiler."""
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    modules = indexing, inlining, instructions, loop_hints, pipeline, vectors
    passes = [Path(str(module.__file__)).read_bytes() for module in modules]
    return cache_folder(_digest(processor, versions, passes, numba.config.BOUNDSCHECK))


def cache_folder(name: str) -> Path | None:
    """None if it can't be written."""
    try:
        root = os.environ.get("RUNNERUP_CACHE_DIR") or platformdirs.user_cache_dir("runnerup")
        folder = Path(root).expanduser().absolute() / name
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # RuntimeError: there is no home folder.
        logging.getLogger("runnerup").warning(
            "runnerup: to cache compiled games, set RUNNERUP_CACHE_DIR to a writable folder."
        )
        return None
    return folder


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@functools.cache  # Once in a process.
def _announce_compiling() -> None:
    logging.getLogger("runnerup").warning(
        "runnerup: compiling, which takes 5 to 20 seconds a game, the first time only."
    )
