"""Text for people to read."""

import shlex
import sys
from collections.abc import Iterable

import mslex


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
