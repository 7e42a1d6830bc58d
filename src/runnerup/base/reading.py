"""Reading files as people save them, within limits of size and nesting."""

import codecs
import contextlib
import csv
import functools
import json
import re
import tomllib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from runnerup.base import checks
from runnerup.base.arrays import Json

MAX_NESTING = 32
_LONGEST_CAUSE = 500
# The TOML parser's time and memory grow with the square of a dotted key's length.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}"""
)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, csv.Error),
    *(EOFError, KeyError, MemoryError, OverflowError, RuntimeError, TypeError, ValueError),
)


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


def checked_format(content: object, newest: int) -> Json:
    """Every version up to the newest is read."""
    found = content.get("format_version") if isinstance(content, dict) else None
    if not isinstance(content, dict) or found not in range(1, newest + 1):
        known = "1" if newest == 1 else f"1 to {newest}"
        raise ValueError(
            f"its format version is {checks.shown(found)}, and this runnerup reads {known}"
        )
    return content
