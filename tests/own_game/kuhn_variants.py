"""The example's game, as it is or with its source edited."""

import sys
import tomllib
import types

from tests.support import EXAMPLES

SOURCE = (EXAMPLES / "kuhn" / "kuhn.py").read_text("utf-8")


def edited(*replacements):
    source = SOURCE
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def kuhn_with(*replacements):
    """Edited ones share a name, as the runs of a notebook's cell do."""
    module = types.ModuleType("edited_kuhn" if replacements else "plain_kuhn")
    sys.modules[module.__name__] = module
    exec(edited(*replacements), vars(module))
    return module


def install(folder, source=SOURCE):
    """What pip leaves of the example in a folder on the path. `make test-install` uses pip."""
    project = tomllib.loads((EXAMPLES / "kuhn" / "pyproject.toml").read_text("utf-8"))["project"]
    ((group, entries),) = project["entry-points"].items()
    about = folder / "runnerup_kuhn-0.1.0.dist-info"
    about.mkdir(parents=True, exist_ok=True)
    (about / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    lines = [f"[{group}]", *(f"{name} = {value}" for name, value in entries.items())]
    (about / "entry_points.txt").write_text("\n".join(lines))
    (folder / "kuhn.py").write_text(source)
    return folder
