"""Workers on a Ray cluster that is already running."""

import contextlib
import logging
import os
import socket
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from runnerup.base import checks
from runnerup.benchmarks.jobs.pool import Pool, WorkerLostError

_SECONDS_TO_CONNECT = 5
_START_ONE = "start one with `ray start --head`, and give the address that it prints"


class RayPool(Pool):
    """A job takes one of the cluster's CPUs. A caller's own connection is used and left open."""

    def __init__(self, address: str, workers: int | None) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        self._ray = ray = _import_ray()
        self._was_connected = ray.is_initialized()
        if not self._was_connected:
            _check_reachable(address)
            try:
                ray.init(address, logging_level=logging.ERROR)
            except (ray.exceptions.RayError, RuntimeError) as error:
                raise ConnectionError(f"can't join the Ray cluster: {error}") from error
        # Twice the CPUs, so that the next job is always there when one ends.
        self.capacity = workers or 2 * max(int(ray.cluster_resources().get("CPU", 0)), 1)
        self._task = ray.remote(num_cpus=1, max_retries=0)(_call)
        self._running: dict[Future[Any], Any] = {}

    def close(self) -> None:
        for task in self._running.values():
            self._ray.cancel(task, force=True)
        if not self._was_connected:
            self._ray.shutdown()

    def _submit(self, call: Callable[[], Any]) -> Future[Any]:
        task = self._task.remote(call)
        future: Future[Any] = task.future()
        self._running[future] = task
        return future

    def _outcome(self, future: Future[Any]) -> Any:
        errors = self._ray.exceptions
        try:
            return self._ray.get(self._running.pop(future))
        except errors.RayTaskError as error:
            raise error.cause from error
        except errors.RayError as error:
            raise WorkerLostError(str(error).splitlines()[0]) from error


def _call(call: Callable[[], Any]) -> Any:
    return call()


def _import_ray() -> Any:
    try:
        import ray
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "Ray needs the ray extra: run pip install '.[ray]' in a clone of runnerup", name="ray"
        ) from error
    return ray


def _check_reachable(address: str) -> None:
    """Ray itself would try a wrong address for minutes, and start a new cluster for `local`."""
    if address == "auto":
        return
    host, _, port = str(address).rpartition(":")
    if not host or not port.isdecimal():
        raise ValueError(f"Ray's address must be host:port or auto, not {checks.shown(address)}")
    with contextlib.suppress(OSError, OverflowError):
        place = host.removeprefix("ray://").strip("[]"), int(port)
        socket.create_connection(place, _SECONDS_TO_CONNECT).close()
        return
    raise ConnectionError(f"no Ray cluster answers at {checks.shown(address)}: {_START_ONE}")
