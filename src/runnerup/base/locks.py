"""One writer for each folder of a run or of results."""

import contextlib
import contextvars
import os
from collections.abc import Iterator
from pathlib import Path

LOCK_FILE = ".lock"
# The folders that this thread holds, each with the identity of its lock's file.
_HELD = contextvars.ContextVar[tuple[tuple[Path, os.stat_result], ...]]("held", default=())


class FolderInUseError(ValueError):
    """The folder is another writer's, or is gone."""


@contextlib.contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and lock it. The system frees the lock of a killed process."""
    import filelock  # Here, to keep `import runnerup` quick.

    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise ValueError(f"{folder} can't be written to")
    try:
        lock = filelock.FileLock(folder / LOCK_FILE).acquire(blocking=False)
    except filelock.Timeout:
        raise FolderInUseError(
            f"{folder} is being written by another command: let that end, or choose another folder"
        ) from None
    with lock:
        before = _HELD.set((*_HELD.get(), (folder, (folder / LOCK_FILE).stat())))
        try:
            yield
        finally:
            _HELD.reset(before)


def check_still_held(path: Path) -> None:
    """A lock doesn't keep a user from deleting the folder, and starting other work there."""
    for folder, identity in _HELD.get():
        if path.is_relative_to(folder) and not _is_still_there(folder / LOCK_FILE, identity):
            raise FolderInUseError(f"{folder} was deleted or replaced meanwhile, so this stops")


def _is_still_there(file: Path, identity: os.stat_result) -> bool:
    try:
        return os.path.samestat(file.stat(), identity)
    except (FileNotFoundError, NotADirectoryError):
        return False
