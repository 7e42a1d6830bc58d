"""The API reference, from the source's signatures and docstrings."""

import importlib
import inspect
import re

import runnerup
from runnerup.base.text import as_typed
from runnerup.train.recipes import settings_for
from runnerup.train.settings import Settings
from tests.docs.pages import ROOT, table
from tests.public import (
    ALIASES,
    MADE_FOR_USERS,
    MODULES,
    fields_of,
    methods_of,
    names_in,
    signature_of,
)

SECTION = re.compile(r"\n\n(?:Args|Attributes):\n")


def in_one_line(text):
    return " ".join((text or "").split())


def described(thing):
    """Its docstring, with any arguments or attributes as a list."""
    prose, *listed = SECTION.split(inspect.getdoc(thing))
    entries = re.findall(r"^    (\w+): (.*(?:\n        .*)*)", "\n".join(listed), re.MULTILINE)
    return prose, {name: in_one_line(meaning) for name, meaning in entries}


def entry(name, thing):
    prose, listed = described(thing)
    fields = [field for field in fields_of(thing) if not field.startswith("_")]
    call = "" if fields or name in MADE_FOR_USERS else signature_of(thing)
    is_class = inspect.isclass(thing)
    parts = [f"### `{name}{'' if is_class else call}`\n"]
    parts += [f"`{name}{call}`\n"] if is_class and call else []
    parts.append(f"{prose}\n")
    lines = [f"- `{member}`: {meaning}\n" for member, meaning in listed.items()]
    for member, (function, is_property) in (methods_of(thing) if is_class else {}).items():
        if member in ("act", "reseed") and name not in ("Agent", "Learner"):  # As any agent's.
            continue
        call = "" if is_property else signature_of(function)
        lines.append(f"- `{member}{call}`: {in_one_line(function.__doc__)}\n")
    if others := ", ".join(f"`{field}`" for field in fields if field not in listed):
        lines.append(f"- {'Also' if listed else 'Fields:'} {others}.\n")
    return "\n".join([*parts, "".join(lines)] if lines else parts)


def module_part(module):
    earlier = [names_in(other) for other in MODULES[: MODULES.index(module)]]
    names = {name: thing for name, thing in names_in(module).items() if callable(thing)}
    elsewhere = [name for name in names if name in ALIASES or any(name in each for each in earlier)]
    entries = [entry(name, thing) for name, thing in names.items() if name not in elsewhere]
    if elsewhere:
        entries.insert(0, f"It also has {', '.join(f'`{name}`' for name in elsewhere)}.\n")
    return "\n".join([f"## `{module}`\n", f"{importlib.import_module(module).__doc__}\n", *entries])


def modules():
    return "\n".join(map(module_part, MODULES))


def settings(learner=None):
    """Those that all learners share, or else that learner's own."""
    games = map(runnerup.make_game, runnerup.games())
    defaults = [settings_for(game, {"learner": learner or "ppo"}) for game in games]
    kind = type(defaults[0]) if learner else Settings
    rows = []
    for name in inspect.get_annotations(kind):
        values = [each.as_json()[name] for each in defaults]
        typed = [f"`{as_typed(value)}`" for value in values if value not in ("", {}, [])]
        shown = typed[:1] if len(set(typed)) == 1 else typed
        rows.append([f"`{name}`", ", ".join(shown), kind.model_fields[name].description])
    return table(["setting", "default", "meaning"], rows)


def example(name):
    """Without its docstring, and as a block that the docs' test saves under that name."""
    code = (ROOT / "examples" / name).read_text("utf-8").split('"""\n\n', 1)[1]
    return f"```python\n# {name}\n{code}```\n"
