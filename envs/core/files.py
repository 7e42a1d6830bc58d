"""Reading files as people save them, and writing them atomically, never over older ones."""

import codecs
import contextlib
import functools
import json
import os
import secrets
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from runnerup.envs.core import checks
from runnerup.envs.core.arrays import Json

MAX_NESTING = 32
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError, ValueError)


@contextlib.contextmanager
def reading(path: Path, kind: str) -> Iterator[None]:
    """Whatever is wrong with the file becomes one error that names it."""
    try:
        yield
    except (*_DAMAGE, KeyError, TypeError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{path} can't be read as {kind}: {cause}") from error


def read_text(path: Path, megabytes: int) -> str:
    """UTF-8 with or without a byte-order mark, or UTF-16 as Windows writes it."""
    with path.open("rb") as file:
        content = file.read(megabytes * 2**20 + 1)
    if len(content) > megabytes * 2**20:
        raise ValueError(f"it is larger than the file size limit of {megabytes} MB")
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
    return parse_within_limit(
        functools.partial(json.loads, object_pairs_hook=_no_repeats, parse_constant=_no_nan), text
    )


def parse_within_limit(parse: Callable[[str], Any], text: str) -> Any:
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
    raise ValueError(f"it is nested deeper than the nesting limit of {MAX_NESTING}")


def _no_repeats(pairs: list[tuple[str, Any]]) -> Json:
    content: Json = {}
    for key, value in pairs:
        if key in content:
            raise ValueError(f"the key {checks.shown(key)} is given twice")
        content[key] = value
    return content


def _no_nan(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a finite number")


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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


def claim_folder(folder: Path) -> None:
    """Make a folder for new results, refusing one that already holds anything."""
    if folder.exists() and (not folder.is_dir() or {*folder.iterdir()} - {*drafts_in(folder)}):
        raise ValueError(f"{folder} already exists and is not an empty folder: choose another")
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise ValueError(f"{folder} can't be written to")
