"""Workers on a Ray cluster that is already running."""

import contextlib
import logging
import os
import socket
import sys
import sysconfig
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from runnerup.base import checks
from runnerup.base.faults import WorkerLostError
from runnerup.benchmarks.jobs.pool import Needs, OutOfMemoryError, Pool

_SECONDS_TO_CONNECT = 5
_LONGEST_CAUSE = 400
# Accelerate reads this when it starts, and threadpoolctl can't limit it afterwards.
_ON_MACOS = {"runtime_env": {"env_vars": {"VECLIB_MAXIMUM_THREADS": "1"}}}
_START_ONE = "start one with `ray start --head`, and give the address that it prints"


class RayPool(Pool):
    """A caller's own connection is used and left open."""

    def __init__(self, address: str, workers: int | None) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        self._ray = ray = _import_ray()
        self._was_connected = ray.is_initialized()
        if not self._was_connected:
            _check_reachable(address)
            try:
                # Ray puts the folder that it starts in first on every worker's `sys.path`.
                with contextlib.chdir(sysconfig.get_path("stdlib")):
                    ray.init(address, logging_level=logging.ERROR)
            except (ray.exceptions.RayError, RuntimeError) as error:
                raise ConnectionError(f"can't join the Ray cluster: {error}") from error
        # Twice the CPUs, so that the next job is always there when one ends.
        self.capacity = workers or 2 * max(int(ray.cluster_resources().get("CPU", 0)), 1)
        self._task = ray.remote(max_retries=0, **_ON_MACOS if sys.platform == "darwin" else {})(
            _call
        )
        self._running: dict[Future[Any], Any] = {}

    def close(self) -> None:
        for task in self._running.values():
            self._ray.cancel(task, force=True)
        if not self._was_connected:
            self._ray.shutdown()

    def _submit(self, call: Callable[[], Any], needs: Needs) -> Future[Any]:
        task = self._task.options(**self._resources_for(needs)).remote(call)
        future: Future[Any] = task.future()
        self._running[future] = task
        return future

    def _outcome(self, future: Future[Any]) -> Any:
        errors = self._ray.exceptions
        try:
            return self._ray.get(self._running.pop(future))
        except errors.RayTaskError as error:
            raise error.cause from error
        except (errors.RuntimeEnvSetupError, errors.TaskUnschedulableError) as error:
            raise ChildProcessError(f"Ray can't start a job: {_cause(error)}") from error
        except errors.TaskCancelledError as error:
            raise ChildProcessError(f"a job was cancelled on Ray: {_cause(error)}") from error
        except errors.OutOfMemoryError as error:
            raise OutOfMemoryError(_cause(error)) from error
        except errors.RayError as error:
            raise WorkerLostError(_cause(error)) from error

    def _resources_for(self, needs: Needs) -> dict[str, int]:
        """Ray would wait for ever for what no node has."""
        if needs == Needs():
            return {"num_cpus": 1}
        nodes = [node["Resources"] for node in self._ray.nodes() if node["Alive"]]
        kind, _, index = needs.device.partition(":")
        is_on_gpu = kind == "cuda" or (kind == "auto" and any("GPU" in node for node in nodes))
        gpus = is_on_gpu * (int(index or 0) + 1)  # A job sees only its own, numbered from 0.
        if not any(n.get("CPU", 0) >= needs.threads and n.get("GPU", 0) >= gpus for n in nodes):
            raise ValueError(
                f"no node of the Ray cluster has the {needs.threads} CPUs and {gpus} GPUs that "
                f"threads={needs.threads} and device={needs.device} need"
            )
        return {"num_cpus": needs.threads, "num_gpus": gpus}


def _cause(error: Exception) -> str:
    return checks.shortened(" ".join(str(error).split()), _LONGEST_CAUSE) or type(error).__name__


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
