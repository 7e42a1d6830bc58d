"""Users' code, named as `module:name`."""

import importlib
import re
import sys
from collections.abc import Mapping
from typing import Any, TypeGuard

import numpy as np

from runnerup.base import checks
from runnerup.base.current_folder import searching_the_current_folder
from runnerup.base.faults import blaming

MAIN = "__main__"
MOVE_IT_TO_A_MODULE = "Define it in a file of its own, such as mine.py, and import it from there"
# Of an agent's name. It is here since such an agent imports what follows, so trust must see it.
SEARCH_PREFIX = re.compile(r"^search(?:-(\d+))?@", re.IGNORECASE)
_IMPORT_PATH = re.compile(r"([^\W\d][\w.]*):([^\W\d]\w*)")
_LONGEST_CAUSE = 400


def is_import_path(text: object) -> TypeGuard[str]:
    return isinstance(text, str) and _IMPORT_PATH.fullmatch(text) is not None


def module_of(path: str) -> str:
    return path.partition(":")[0].removesuffix(".py")


def already_imported(path: str) -> Any:
    """What `module:name` names, or None. It runs no code."""
    return vars(sys.modules.get(module_of(path), object)).get(path.partition(":")[2])


def imported(role: str, path: str) -> Any:
    """`role` says in an error what it was to be."""
    name = path.partition(":")[2]
    try:
        with (
            blaming(lambda: f"importing the {role} {path}", ImportError, SyntaxError),
            searching_the_current_folder(),
        ):
            module = importlib.import_module(module_of(path))
    except (ImportError, SyntaxError) as error:
        cause = checks.shortened(f"{path}: {error}", _LONGEST_CAUSE)
        raise ValueError(f"can't import the {role} {cause}") from error
    if not hasattr(module, name):
        hint = checks.suggestion(name, dir(module)) or "its module has no such name"
        if module_of(path) == MAIN:
            hint = f"it was defined in another process's script or notebook. {MOVE_IT_TO_A_MODULE}"
        raise ValueError(f"can't import the {role} {checks.shown(path)}: {hint}")
    return getattr(module, name)


def with_classes_named(role: str, value: Any) -> Any:
    """As JSON, with `module:name` for each class or function in it."""
    if isinstance(value, Mapping):
        return {key: with_classes_named(role, entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [with_classes_named(role, entry) for entry in value]
    if not callable(value):
        return value.item() if isinstance(value, np.generic) else value
    module, name = getattr(value, "__module__", ""), getattr(value, "__qualname__", "")
    if getattr(sys.modules.get(module), name, None) is not value:
        raise ValueError(
            f"{role} must name what is defined at the top level of a module, "
            f"so that a run can find it again, not {checks.shown(value)}"
        )
    return f"{module}:{name}"


def with_classes_imported(value: Any) -> Any:
    """The reverse of `with_classes_named`."""
    if isinstance(value, dict):
        return {key: with_classes_imported(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [with_classes_imported(entry) for entry in value]
    return imported("keyword", value) if is_import_path(value) else value


def defined_in_main(value: Any) -> list[str]:
    """What only this process can import."""
    return [path for path in import_paths_in(value) if module_of(path) == MAIN]


def refuse_what_workers_cannot_import(value: Any) -> None:
    if local := defined_in_main(value):
        raise ValueError(
            f"{local[0]} is defined in this script or notebook, where workers can't find it. "
            f"{MOVE_IT_TO_A_MODULE}, or use one worker"
        )


def import_paths_in(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        entries = value.values() if isinstance(value, dict) else value
        return [path for entry in entries for path in import_paths_in(entry)]
    path = SEARCH_PREFIX.sub("", value) if isinstance(value, str) else value
    return [path] if is_import_path(path) else []
