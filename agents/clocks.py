"""Clocks that stand still while Numba compiles, which a first call would else be charged for."""

import contextlib
import threading
import time
from collections.abc import Iterator

import numpy as np
from numba.core import event

from runnerup.base.arrays import Floats


class Clocks(event.Listener):
    def __init__(self) -> None:
        self._compiling: Floats = np.zeros(2)
        self._thread, self._depth = threading.get_ident(), 0

    def now(self) -> list[float]:
        """The wall time and the CPU time, in seconds."""
        seconds: list[float] = (_now() - self._compiling).tolist()
        return seconds

    def on_start(self, _event: object) -> None:
        if threading.get_ident() == self._thread:
            self._compiling -= _now() * (self._depth == 0)
            self._depth += 1

    def on_end(self, _event: object) -> None:
        if threading.get_ident() == self._thread and self._depth:
            self._depth -= 1
            self._compiling += _now() * (self._depth == 0)


@contextlib.contextmanager
def clocks() -> Iterator[Clocks]:
    with event.install_listener("numba:compiler_lock", Clocks()) as running:
        yield running


def _now() -> Floats:
    return np.array([time.perf_counter(), time.process_time()])
