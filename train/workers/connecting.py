"""Bringing the workers together: as processes that we start, or that torchrun has."""

import contextlib
import dataclasses
import datetime
import itertools
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from torch import distributed

from runnerup.base import checks
from runnerup.base.environment import variable_set
from runnerup.base.faults import AgentError, WorkerLostError
from runnerup.train.learners.divergence import DivergedError
from runnerup.train.workers.team import Workers

_PROGRAM = "runnerup.train.workers.follower"
_INTERFACE, _LOOPBACK_INDEX = "GLOO_SOCKET_IFNAME", 1
_PATIENCE = datetime.timedelta(hours=12)  # The others wait while worker 0 evaluates.
_KINDS = {kind.__name__: kind for kind in (AgentError, DivergedError, ValueError)}
_SECONDS_TO_DIE = 5
_LONGEST_CAUSE = 300
_RUNS = itertools.count()


@contextlib.contextmanager
def connected(count: int, rank: int, meeting: Path | None) -> Iterator[Workers]:
    """Local workers meet in a folder, since torch's own server listens on every interface."""
    with contextlib.ExitStack() as stack:
        stack.callback(setattr, sys, "excepthook", sys.excepthook)  # Torch replaces it.
        store: distributed.Store
        if meeting:
            stack.enter_context(variable_set(_INTERFACE, socket.if_indextoname(_LOOPBACK_INDEX)))
            store = distributed.FileStore(str(meeting / "store"), count)
        else:  # Torchrun's store still has the addresses of the program's earlier runs.
            torchruns, *_ = next(distributed.rendezvous("env://"))
            store = distributed.PrefixStore(f"run {next(_RUNS)}", torchruns)
        distributed.init_process_group(
            "gloo", store=store, rank=rank, world_size=count, timeout=_PATIENCE
        )
        stack.callback(distributed.destroy_process_group)
        yield Workers(count, rank)


@contextlib.contextmanager
def leading(count: int) -> Iterator[Workers]:
    """As worker 0. No process that it starts outlives it."""
    with contextlib.ExitStack() as stack:
        meeting, followers = None, []
        if not distributed.is_torchelastic_launched():
            meeting = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            followers = [stack.enter_context(_started(count, n, meeting)) for n in range(1, count)]
        try:
            # Torch would go on waiting for one that has died.
            while not all(each.is_ready for each in followers):
                if any(each.failure for each in followers):
                    raise WorkerLostError
                time.sleep(0.05)
            with connected(count, 0, meeting) as workers:
                yield workers
        except WorkerLostError as error:
            cause = checks.shortened(str(error), _LONGEST_CAUSE)
            lost = WorkerLostError(f"a worker is lost: {cause}")
            raise _first_failure(followers) or lost from None


@dataclasses.dataclass(frozen=True)
class _Follower:
    rank: int
    process: subprocess.Popen[bytes]
    report: Path  # It is empty once the worker is ready, and then has any error's type and text.

    @property
    def is_ready(self) -> bool:
        return self.report.exists()

    @property
    def failure(self) -> Exception | None:
        """One that has only lost the others ends with the status 0."""
        if not (status := self.process.poll()):
            return None
        if self.is_ready and (report := self.report.read_text("utf-8")):
            kind, _, cause = report.partition("\n")
            return _KINDS.get(kind, ChildProcessError)(f"worker {self.rank} {cause}")
        ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return WorkerLostError(f"worker {self.rank} {ending}")


@contextlib.contextmanager
def _started(count: int, rank: int, meeting: Path) -> Iterator[_Follower]:
    command = [sys.executable, "-P", "-m", _PROGRAM, str(count), str(rank), str(meeting)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    # Its own session keeps Ctrl-C from it, and it ends when its input does.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, env=environment, start_new_session=True
    ) as process:
        try:
            yield _Follower(rank, process, meeting / str(rank))
        finally:
            process.kill()


def _first_failure(followers: list[_Follower]) -> Exception | None:
    """A process closes its connections a moment before it has ended."""
    for each in followers:
        with contextlib.suppress(subprocess.TimeoutExpired):
            each.process.wait(_SECONDS_TO_DIE)
    return next((each.failure for each in followers if each.failure), None)
