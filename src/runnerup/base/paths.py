"""Paths as users give them."""

import os
from pathlib import Path
from typing import TypeAlias

from runnerup.base import checks

LONGEST_PATH = 4096
PathName: TypeAlias = str | os.PathLike[str]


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
