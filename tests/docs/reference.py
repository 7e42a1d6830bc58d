"""The API reference, from the source's signatures and docstrings."""

import importlib
import inspect
import re

import runnerup
from runnerup.envs.core.provenance import as_typed, changes
from runnerup.train.recipes import recipes_of, settings_for
from runnerup.train.settings import Settings
from tests.docs.pages import ROOT, table
from tests.public import (
    ALIASES,
    MADE_FOR_USERS,
    MODULES,
    commands,
    fields_of,
    methods_of,
    names_in,
    signature_of,
)

SECTION = re.compile(r"\n\n(?:Args|Attributes):\n")


def in_one_line(text):
    return " ".join((text or "").split()).replace("|", "\\|")


def described(thing):
    """Its docstring, with any arguments or attributes as a list."""
    prose, *listed = SECTION.split(inspect.getdoc(thing))
    entries = re.findall(r"^    (\w+): (.*(?:\n        .*)*)", "\n".join(listed), re.MULTILINE)
    return prose, {name: in_one_line(meaning) for name, meaning in entries}


def entry(name, thing):
    prose, listed = described(thing)
    parts = [f"### `{name}`\n"]
    if fields := [field for field in fields_of(thing) if not field.startswith("_")]:
        if fields != list(listed):
            parts.append(f"Fields: {', '.join(f'`{field}`' for field in fields)}.\n")
    elif name not in MADE_FOR_USERS:
        parts.append(f"`{name}{signature_of(thing)}`\n")
    parts.append(f"{prose}\n")
    rows = [[f"`{member}`", meaning] for member, meaning in listed.items()]
    for member, (function, is_property) in (
        methods_of(thing) if inspect.isclass(thing) else {}
    ).items():
        call = "" if is_property else signature_of(function)
        rows.append([f"`{member}{call}`", in_one_line(function.__doc__)])
    return "\n".join([*parts, table(["name", "meaning"], rows)] if rows else parts)


def module_part(module):
    earlier = [names_in(other) for other in MODULES[: MODULES.index(module)]]
    names = {name: thing for name, thing in names_in(module).items() if callable(thing)}
    elsewhere = [name for name in names if name in ALIASES or any(name in each for each in earlier)]
    entries = [entry(name, thing) for name, thing in names.items() if name not in elsewhere]
    if elsewhere:
        entries.insert(0, f"It also has {', '.join(f'`{name}`' for name in elsewhere)}.\n")
    return "\n".join([f"## `{module}`\n", f"{importlib.import_module(module).__doc__}\n", *entries])


def command_part(name, command):
    prose, listed = described(command)
    rows = []
    for each in inspect.signature(command).parameters.values():
        is_flag = each.kind is each.KEYWORD_ONLY
        shown = f"--{each.name.replace('_', '-')}" if is_flag else each.name.upper()
        meaning = listed.get(each.name) or each.annotation.__metadata__[0].help
        has_default = all(each.default is not none for none in (each.empty, None, False))
        default = " ".join(each.default) if isinstance(each.default, list) else each.default
        rows.append([f"`{shown}`", f"`{default}`" if has_default else "", meaning])
    arguments = [table(["argument", "default", "meaning"], rows)] if rows else []
    return "\n".join([f"## `runnerup {name}`\n", f"{prose}\n", *arguments])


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


def recipes():
    rows = []
    for game in map(runnerup.make_game, runnerup.games()):
        default = settings_for(game, {}).as_json()
        for name in recipes_of(game):
            own = changes(default, settings_for(game, {"recipe": name}).as_json())
            if own.pop("recipe", None):
                changed = " ".join(f"`{key}={as_typed(value)}`" for key, value in own.items())
                rows.append([game.title, f"`{name}`", changed])
    return table(["game", "recipe", "how it differs from `quick`"], rows)


def example(name):
    """Without its docstring, and as a block that the docs' test saves under that name."""
    code = (ROOT / "examples" / name).read_text("utf-8").split('"""\n\n', 1)[1]
    return f"```python\n# {name}\n{code}```\n"


def class_in(name, kind):
    source = (ROOT / "examples" / name).read_text("utf-8")
    imports, *classes = source.split('"""\n\n', 1)[1].split("\n\n\n")
    code = next(each for each in classes if each.startswith(f"class {kind}("))
    return f"```python\n{imports}\n\n\n{code}\n```\n"


def all_commands():
    return "\n".join(command_part(*each) for each in commands().items())
