"""Text for people to read."""

import json
import shlex
import sys
from collections.abc import Iterable
from typing import Any

import mslex

from runnerup.base.arrays import Json


def as_command(words: Iterable[str]) -> str:
    """Quoted for this system's shell."""
    return mslex.join([*words]) if sys.platform == "win32" else shlex.join(words)


def listed(items: Iterable[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def printable(text: str) -> str:
    """With line breaks, terminal escapes and other unprintable characters spelt out."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def as_flags(flag: str, values: Json) -> list[str]:
    return [word for key, value in values.items() for word in (flag, f"{key}={as_typed(value)}")]


def as_typed(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
