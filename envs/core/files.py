"""Reading files as people save them, and writing them atomically, never over older ones."""

import codecs
import contextlib
import csv
import functools
import json
import os
import re
import secrets
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

from runnerup.envs.core import checks
from runnerup.envs.core.arrays import Json

MAX_NESTING = 32
LONGEST_PATH = 4096
PathName: TypeAlias = str | os.PathLike[str]
_LONGEST_CAUSE = 500
_NAME_IN_A_DRAFT = 50  # Characters, so that a draft's name is never too long for the system.
# The TOML parser's time and memory grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}"""
)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, csv.Error),
    *(EOFError, KeyError, MemoryError, OverflowError, RuntimeError, TypeError, ValueError),
)


def checked_path(name: str, path: object) -> Path:
    """With `~` for the home folder, which a shell leaves alone in quotes and after `=`."""
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or not text or "\0" in text:
        raise ValueError(f"{name} must be a path, not {checks.shown(path)}")
    if len(text) > LONGEST_PATH:
        raise ValueError(
            f"{name} is longer than the path limit of {LONGEST_PATH}: {checks.shown(text)}"
        )
    try:
        return Path(text).expanduser()
    except RuntimeError:  # No such user, so it is just a name.
        return Path(text)


@contextlib.contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Whatever is wrong with the file becomes one error that names it."""
    try:
        yield
    except _DAMAGE as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        if isinstance(error, json.JSONDecodeError):
            cause = f"the JSON is damaged ({cause})"
        cause = checks.shortened(cause, _LONGEST_CAUSE)
        raise ValueError(f"{path} can't be read as {kind}: {cause}") from error


def read_bytes(path: Path, megabytes: int) -> bytes:
    most, size = megabytes * 2**20, path.stat().st_size
    if size <= most:
        with path.open("rb") as file:
            content = file.read(size or most + 1)  # A pipe or a device has no size.
        if len(content) <= most:
            return content
    raise ValueError(f"it is larger than the file size limit of {megabytes} MB")


def read_text(path: Path, megabytes: int) -> str:
    """UTF-8 with or without a byte-order mark, or UTF-16 as Windows writes it."""
    content = read_bytes(path, megabytes)
    is_utf16 = content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8 text: save the file as UTF-8") from None


def read_json(path: Path, kind: str, megabytes: int) -> Any:
    with reading(path, kind):
        return parse_json(read_text(path, megabytes))


def parse_json(text: str) -> Any:
    return _parse_within_limit(
        functools.partial(json.loads, object_pairs_hook=_no_repeats, parse_constant=_no_nan), text
    )


def parse_toml(text: str) -> Json:
    if _DEEP_KEY.search(text):
        raise _too_deep()
    content: Json = _parse_within_limit(tomllib.loads, text)
    return content


def _parse_within_limit(parse: Callable[[str], Any], text: str) -> Any:
    """What `parse` makes of `text`, unless its lists and mappings are nested too deep."""
    with contextlib.suppress(RecursionError):
        content = parse(text)
        level = [content]
        for _ in range(MAX_NESTING + 1):
            level = [
                inner
                for outer in level
                if isinstance(outer, dict | list)
                for inner in (outer.values() if isinstance(outer, dict) else outer)
            ]
        if not level:
            return content
    raise _too_deep()


def _too_deep() -> ValueError:
    return ValueError(f"it is nested deeper than the nesting limit of {MAX_NESTING}")


def _no_repeats(pairs: list[tuple[str, Any]]) -> Json:
    content: Json = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key {checks.shown(key)} is given twice")
        content[key] = value
    return content


def _no_nan(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a finite number")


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


def checked_format(content: object, version: int) -> Json:
    found = content.get("format_version") if isinstance(content, dict) else None
    if not isinstance(content, dict) or found != version:
        raise ValueError(
            f"its format version is {checks.shown(found)}, and this runnerup reads {version}"
        )
    return content


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    """Where a new file or folder can go without replacing an older one."""
    path, copies = folder / f"{stem}{suffix}", 1
    while path.exists():
        copies += 1
        path = folder / f"{stem}-{copies}{suffix}"
    return path


def claim_folder(folder: Path) -> None:
    """Make a folder for new results, refusing one that already holds anything."""
    if folder.exists() and (not folder.is_dir() or {*folder.iterdir()} - {*drafts_in(folder)}):
        raise ValueError(f"{folder} already exists and is not an empty folder: choose another")
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise ValueError(f"{folder} can't be written to")
    for draft in drafts_in(folder):
        draft.unlink()
