"""What must hold while workers are started and jobs are handed to them."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from multiprocessing import resource_tracker

# `python -m` and `python -c` would otherwise prefer a file in the current folder to any library.
from runnerup.base.environment import variable_set

SAFE_PATH = "PYTHONSAFEPATH"


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C takes effect at its end, or at once if it is pressed again.

    One in the middle would leave a lock held, or a thread that nobody knows of and that Python
    waits for at exit.
    """
    handler, pressed = signal.getsignal(signal.SIGINT), threading.Event()
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield  # Nothing can interrupt it.
        return

    def postpone(*_: object) -> None:
        signal.signal(signal.SIGINT, handler)
        pressed.set()

    signal.signal(signal.SIGINT, postpone)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed.is_set():
            signal.raise_signal(signal.SIGINT)


@contextlib.contextmanager
def sheltering_new_processes() -> Iterator[None]:
    """They import nothing from the current folder, and leave Ctrl-C to this one from the start."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(variable_set(SAFE_PATH, "1"))
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # First, since that unblocks the signal.
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, blocked)
        yield
