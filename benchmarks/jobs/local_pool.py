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

from runnerup.benchmarks.jobs.pool import Needs, Pool, WorkerLostError

_ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


class LocalPool(Pool):
    """An executor for each worker, so that one's death costs no other its job.

    Loky's workers, unlike the standard library's, don't run the caller's script again.
    """

    def __init__(self, workers: int) -> None:
        self.capacity = workers
        self._idle: list[Any] = []
        self._busy: dict[Future[Any], Any] = {}

    def close(self) -> None:
        for executor in [*self._idle, *self._busy.values()]:
            executor.shutdown(kill_workers=True)

    def _submit(self, call: Callable[[], Any], needs: Needs) -> Future[Any]:
        executor = self._idle.pop() if self._idle else _new_executor()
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


def available_cores() -> int:
    return int(loky.cpu_count())


def _new_executor() -> Any:
    return loky.ProcessPoolExecutor(1, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it: the next run may use the same folder."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    watchdog = [sys.executable, "-P", str(Path(__file__).with_name("watchdog.py"))]
    quiet: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
    subprocess.Popen([*watchdog, str(parent), str(os.getpid())], **quiet)
