"""Writing files atomically, and never over older work."""

import contextlib
import json
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from runnerup.base.arrays import Json

_NAME_IN_A_DRAFT = 50  # Characters, so that a draft's name is never too long for the system.


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """An error names `path`. The system's own names a draft, or with a full disk no file at all."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def write_atomically(path: Path, content: bytes) -> None:
    """A failure or a kill leaves whatever was at `path` whole."""
    draft = path.parent / f".{path.name[:_NAME_IN_A_DRAFT]}.{secrets.token_hex(4)}.tmp"
    try:
        with writing(path):
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def drafts_in(folder: Path) -> list[Path]:
    """What writes that were killed have left behind."""
    return list(folder.glob(f".*.{'[0-9a-f]' * 8}.tmp"))


def write_json(path: Path, content: Json) -> None:
    write_atomically(path, f"{json.dumps(content, indent=2)}\n".encode())


def claim_folder(folder: Path) -> None:
    """Make a folder for new results, refusing one that already holds anything."""
    if folder.exists() and (not folder.is_dir() or {*folder.iterdir()} - {*drafts_in(folder)}):
        raise ValueError(f"{folder} already exists and is not an empty folder: choose another")
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise ValueError(f"{folder} can't be written to")
    for draft in drafts_in(folder):
        draft.unlink()
