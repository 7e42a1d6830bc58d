"""Writing files atomically."""

import contextlib
import itertools
import json
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from runnerup.base.arrays import Json
from runnerup.base.locks import LOCK_FILE, check_still_held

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
            check_still_held(path)  # If the folder is replaced after this, the draft is gone too.
            draft.replace(path)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def drafts_in(folder: Path) -> list[Path]:
    """What writes that were killed have left behind."""
    return list(folder.glob(f".*.{'[0-9a-f]' * 8}.tmp"))


@contextlib.contextmanager
def unused_path(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """Where a new file can go. Other processes that ask meanwhile get another name."""
    for copy in itertools.count(1):
        path = folder / (f"{stem}-{copy}{suffix}" if copy > 1 else stem + suffix)
        claim = folder / f".{path.name}.00000000.tmp"
        try:
            claim.touch(exist_ok=False)
        except FileExistsError:
            continue
        try:
            if not path.exists():
                yield path
                return
        finally:
            claim.unlink()


def require_new(path: Path) -> None:
    if path.exists():
        raise ValueError(f"{path} already exists: choose another name")


def require_empty(folder: Path) -> None:
    """For new results, so that no older work is written over."""
    leftovers = {folder / LOCK_FILE, *drafts_in(folder)}
    if folder.exists() and (not folder.is_dir() or {*folder.iterdir()} - leftovers):
        raise ValueError(f"{folder} already exists and is not an empty folder: choose another")


def write_json(path: Path, content: Json) -> None:
    write_atomically(path, f"{json.dumps(content, indent=2)}\n".encode())
