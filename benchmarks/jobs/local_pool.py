"""Worker processes on this machine."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from pathlib import Path
from typing import Any

import loky

from runnerup.base.environment import set_variable
from runnerup.base.faults import WorkerLostError
from runnerup.benchmarks.jobs.pool import Needs, Pool
from runnerup.benchmarks.jobs.starting import (
    SAFE_PATH,
    sheltering_new_processes,
    uninterrupted,
)

_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
_OF_LOKY = {
    SAFE_PATH: "1",  # It may replace a worker at any time.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",  # Or else importing torch counts as a leak.
}


class LocalPool(Pool):
    """An executor for each worker, so that one's death costs no other its job.

    Loky's workers, unlike the standard library's, don't run the caller's script again.
    """

    def __init__(self, workers: int) -> None:
        self.capacity = workers
        self._callers_safe_path = os.environ.get(SAFE_PATH)
        self._executors: list[Any] = []  # Wherever an error finds one, it is stopped.
        self._idle: list[Any] = []
        self._busy: dict[Future[Any], Any] = {}

    def close(self) -> None:
        with uninterrupted():
            for executor in self._executors:
                executor.shutdown(kill_workers=True)

    def _submit(self, call: Callable[[], Any], needs: Needs) -> Future[Any]:
        with sheltering_new_processes():
            executor = self._idle.pop() if self._idle else self._new_executor()
            try:
                future: Future[Any] = executor.submit(call)
            except BrokenExecutor:  # It died while idle.
                return self._submit(call, needs)
        self._busy[future] = executor
        return future

    def _outcome(self, future: Future[Any]) -> Any:
        executor = self._busy.pop(future)
        if isinstance(future.exception(), BrokenExecutor):
            executor.shutdown(kill_workers=True)
            raise WorkerLostError("it was killed, crashed or ran out of memory")
        self._idle.append(executor)
        return future.result()

    def _new_executor(self) -> Any:
        executor = loky.ProcessPoolExecutor(
            1,
            initializer=_serve,
            initargs=(os.getpid(), self._callers_safe_path),
            env=_ONE_THREAD | _OF_LOKY,
        )
        self._executors.append(executor)
        return executor


def available_cores() -> int:
    return int(loky.cpu_count())


def _serve(parent: int, safe_path: str | None) -> None:
    """Leave Ctrl-C to the parent, and never outlive it: the next run may use the same folder."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    set_variable(SAFE_PATH, safe_path)  # For any script that an agent starts.
    watchdog = [sys.executable, "-P", str(Path(__file__).with_name("watchdog.py"))]
    quiet: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    subprocess.Popen([*watchdog, str(parent), str(os.getpid())], **quiet)
