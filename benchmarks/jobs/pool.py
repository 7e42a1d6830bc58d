"""Running jobs in this process, or keeping any pool of workers busy with them."""

import contextlib
import dataclasses
import functools
import os
import pickle
import signal
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

import cloudpickle
from threadpoolctl import ThreadpoolController

from runnerup.base.faults import Terminated, WorkerLostError, raised
from runnerup.benchmarks.jobs.starting import uninterrupted

ATTEMPTS = 4
_SECONDS_FOR_MEMORY = 5
Job = TypeVar("Job", bound=Callable[[], Any])


class OutOfMemoryError(WorkerLostError):
    """Its job would die again if it were started at once."""


@dataclasses.dataclass(frozen=True)
class Needs:
    """Of a job that has the attribute `needs`; any other takes one CPU."""

    threads: int = 1
    device: str = "cpu"


class Pool(ABC):
    """Takes as many jobs at once as it has `capacity`, so memory doesn't grow with their number."""

    capacity: int

    def run(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Any]]:
        """Each job with its outcome, as they finish. A job whose worker dies is run again."""
        waiting = iter(jobs)
        running: dict[Future[Any], tuple[Job, int]] = {}
        # Ctrl-C can leave `concurrent.futures.wait` with a future's lock held, but not this.
        finished: SimpleQueue[Future[Any]] = SimpleQueue()
        without_memory: list[tuple[Job, int]] = []
        place = Path.cwd(), [str(Path(entry).absolute()) for entry in sys.path]

        def start(job: Job | None, attempt: int = 1) -> None:
            if job is not None:
                call = functools.partial(_on_a_worker, *place, _packed(job))
                with uninterrupted():
                    future = self._submit(call, getattr(job, "needs", Needs()))
                    future.add_done_callback(finished.put)
                running[future] = job, attempt

        for _ in range(self.capacity):
            start(next(waiting, None))
        while running:
            future = finished.get()
            job, attempt = running.pop(future)
            try:
                outcome = self._outcome(future)
            except WorkerLostError as error:
                if attempt == ATTEMPTS:
                    raise WorkerLostError(f"{attempt} workers died on {job}: {error}") from None
                if not isinstance(error, OutOfMemoryError):
                    start(job, attempt + 1)
                elif running:  # It takes the next free place, so one job fewer runs from now.
                    without_memory.append((job, attempt + 1))
                else:
                    time.sleep(attempt * _SECONDS_FOR_MEMORY)
                    start(job, attempt + 1)
            else:
                start(*without_memory.pop() if without_memory else (next(waiting, None), 1))
                yield job, outcome

    @abstractmethod
    def close(self) -> None:
        """Stop whatever is still running."""

    @abstractmethod
    def _submit(self, call: Callable[[], Any], needs: Needs) -> Future[Any]:
        """Have a worker make the call."""

    @abstractmethod
    def _outcome(self, future: Future[Any]) -> Any:
        """Return or raise what the job did, or raise WorkerLostError."""


def run_here(jobs: Iterable[Job]) -> Iterator[tuple[Job, Any]]:
    return ((job, _perform(job)) for job in jobs)


def _perform(job: Callable[[], Any]) -> Any:
    """On one thread everywhere, since the number of threads decides how sums round."""
    with _libraries(len(sys.modules)).limit(limits=1):
        return job()


@functools.lru_cache(maxsize=1)  # The search is slow, and only an import can change its result.
def _libraries(_modules_loaded: int) -> Any:
    return ThreadpoolController()


def _packed(job: Callable[[], Any]) -> bytes:
    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError) as error:
        raise ValueError(
            f"{job} can't be sent to a worker ({error}): name its agents as module:name"
        ) from error


def _on_a_worker(folder: Path, import_path: list[str], job: bytes) -> Any:
    """The job is unpacked only once the caller's files and modules can be found."""
    with contextlib.suppress(OSError):  # Built-in agents need no shared file system.
        os.chdir(folder)
    sys.path.extend(entry for entry in import_path if entry not in sys.path)
    try:
        return _perform(pickle.loads(job))
    except BaseException as error:
        if isinstance(error, Terminated):  # Its run is saved, so now the signal may end it.
            signal.raise_signal(signal.SIGTERM)
        if isinstance(error, Exception) and _survives_the_way_back(error):
            raise
        # The pool would take it for a dead worker, or the command for its own end.
        raise ChildProcessError(f"a job {raised(error)}") from error


def _survives_the_way_back(error: Exception) -> bool:
    try:
        pickle.loads(cloudpickle.dumps(error))
    except Exception:
        return False
    return True
