"""A script that kills a worker whose parent has died.

A thread in the worker can't, while an agent's native code holds the interpreter's lock.
"""

import contextlib
import sys
import time

import psutil


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _watch(parent_id: int, worker_id: int) -> None:
    worker = psutil.Process(worker_id)
    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while _is_alive(parent) and _is_alive(worker):
            time.sleep(0.2)
    worker.kill()


if __name__ == "__main__":
    with contextlib.suppress(psutil.NoSuchProcess):
        _watch(*map(int, sys.argv[1:]))
