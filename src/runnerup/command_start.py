"""What the command `runnerup` must do before the slow imports. A library's user gets none of it."""

# ruff: noqa: E402

import sys

# While Python is still looking for the module, its first argument is `-m`.
_ARGUMENTS = getattr(sys, "argv", None) or [""]
_IS_RUN_AS_A_MODULE = _ARGUMENTS[0] == "-m" and sys.orig_argv[-len(_ARGUMENTS)] in (
    "runnerup",
    "-mrunnerup",
)
if _IS_RUN_AS_A_MODULE and not sys.flags.safe_path:
    del sys.path[0]  # The current folder, whose files would replace any library, even those below.

import os
import signal
import threading
import traceback
from pathlib import Path
from types import FrameType
from typing import Any

INTERRUPTED = 130
_SHOW_THE_CURSOR = b"\x1b[?25h"


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    """A library's import turns Ctrl-C into any error at all, and there is nothing to save yet."""
    if any("importlib._bootstrap" in f.f_code.co_filename for f, _ in traceback.walk_stack(frame)):
        os.write(2, _SHOW_THE_CURSOR * os.isatty(2) + b"runnerup: interrupted\n")
        os._exit(INTERRUPTED)
    raise KeyboardInterrupt


def _interrupt_again(unraisable: Any) -> None:
    """Python drops a Ctrl-C that comes during a callback, and Numba's compiler makes many."""
    if unraisable.exc_type is KeyboardInterrupt:
        threading.Timer(0.02, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(unraisable)


if _IS_RUN_AS_A_MODULE or Path(_ARGUMENTS[0]).name in ("runnerup", "runnerup.exe"):
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")  # macOS reads it when NumPy is imported.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
        sys.unraisablehook = _interrupt_again
