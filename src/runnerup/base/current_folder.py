"""Importing from the current folder, which may be a stranger's and so is never on `sys.path`."""

import contextlib
import contextvars
import sys
import traceback
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

_IS_ASKED = contextvars.ContextVar("is_asked", default=False)


class _Finder:
    """Python's last resort. It serves what the user named, and what that code imports later."""

    def __init__(self) -> None:
        self._folders: dict[str, str] = {}  # Of each module that it has found.

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: object = None
    ) -> ModuleSpec | None:
        if path is not None or not (folder := self._folder_of_the_importer()):
            return None
        if spec := PathFinder.find_spec(name, [folder]):
            self._folders[name] = folder
        return spec

    def _folder_of_the_importer(self) -> str | None:
        if _IS_ASKED.get():
            return str(Path.cwd())
        callers = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(None))
        return next(filter(None, (self._folders.get(each.split(".")[0]) for each in callers)), None)


_FINDER = _Finder()


@contextlib.contextmanager
def searching_the_current_folder() -> Iterator[None]:
    """For loading code that the user has named or vouched for."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.append(_FINDER)
    before = _IS_ASKED.set(True)
    try:
        yield
    finally:
        _IS_ASKED.reset(before)
