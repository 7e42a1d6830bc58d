"""The API reference, from the source's signatures and docstrings."""

import importlib
import inspect
import re

from tests.docs.pages import table
from tests.public import (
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
    entries = re.findall(r"^    (\w+): (.*(?:\n        .*)*)", "".join(listed), re.MULTILINE)
    return prose, {name: in_one_line(meaning) for name, meaning in entries}


def entry(name, thing):
    prose, listed = described(thing)
    parts = [f"### `{name}`\n"]
    if fields := fields_of(thing):
        parts.append(f"Fields: {', '.join(f'`{field}`' for field in fields)}.\n")
    elif name not in MADE_FOR_USERS:
        parts.append(f"`{name}{signature_of(thing)}`\n")
    parts.append(f"{prose}\n")
    rows = [[f"`{member}`", meaning] for member, meaning in listed.items()]
    for member, (function, is_property) in methods_of(thing).items():
        call = "" if is_property else signature_of(function)
        rows.append([f"`{member}{call}`", in_one_line(function.__doc__)])
    return "\n".join([*parts, table(["name", "meaning"], rows)] if rows else parts)


def module_part(module):
    entries = [entry(name, thing) for name, thing in names_in(module).items() if callable(thing)]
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


def all_commands():
    return "\n".join(command_part(*each) for each in commands().items())
