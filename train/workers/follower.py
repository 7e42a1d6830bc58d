"""The program of a worker that a run starts on its own machine."""

import contextlib
import os
import sys
import threading
import warnings
from pathlib import Path

from runnerup.base.faults import WorkerLostError, raised
from runnerup.base.writing import write_atomically
from runnerup.train.workers.together import follow


def main(count: str, rank: str, meeting: str) -> None:
    threading.Thread(target=_end_with_the_input, daemon=True).start()
    warnings.simplefilter("ignore")  # Worker 0 gives the same.
    (report := Path(meeting, rank)).touch()
    try:
        with contextlib.suppress(WorkerLostError):
            follow(int(count), int(rank), Path(meeting))
    except Exception as error:
        cause = f"failed: {error}" if isinstance(error, ValueError) else raised(error)
        write_atomically(report, f"{type(error).__name__}\n{cause}".encode(errors="replace"))
        sys.exit(1)


def _end_with_the_input() -> None:
    """That is how it learns that worker 0 was killed, even while it waits."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
