"""The digests of a user's code: its own file, and those beside it that it imports."""

import ast
import hashlib
import site
import sys
from collections.abc import Iterator
from pathlib import Path

OWN_FILE = ""  # Among the files of some code, the one that defines it.


def digests_of_module(name: str) -> dict[str, str]:
    """By paths from the folder that holds its package. It must have been imported."""
    file = getattr(sys.modules.get(name), "__file__", None)
    if not file or not (own := Path(file).absolute()).is_file():
        return {}
    root = own.parents[name.count(".") + (own.stem == "__init__")]
    files = [own]
    # A library imports thousands of files, and its version is in the results.
    if str(root) not in site.getsitepackages() and name.partition(".")[0] != "runnerup":
        for each in files:  # It grows on the way.
            files += sorted({*_imported_by(each, root)} - {*files})
    return {
        OWN_FILE if each == own else each.relative_to(root).as_posix(): _digest(each)
        for each in files
    }


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _imported_by(file: Path, root: Path) -> Iterator[Path]:
    """Read from its text, since an import inside a function may not have run yet."""
    for parts in _imports_in(file, package=file.parent.relative_to(root).parts):
        if parts[0] == "runnerup":
            continue
        for count in range(1, len(parts) + 1):
            place = root.joinpath(*parts[:count])
            yield from filter(Path.is_file, [place.with_suffix(".py"), place / "__init__.py"])


def _imports_in(file: Path, package: tuple[str, ...]) -> Iterator[list[str]]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # It is compiled, or fails when it is imported.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else ()
            module = node.module.split(".") if node.module else []
            yield from ([*start, *module, alias.name] for alias in node.names)
