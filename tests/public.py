"""What the package offers: its public names, and their parameters."""

import dataclasses
import functools
import importlib
import inspect

MODULES = [
    "runnerup",
    "runnerup.agents",
    "runnerup.train",
    "runnerup.benchmarks",
    "runnerup.shims",
    "runnerup.kit",
    "runnerup.testing",
]
# Users get these from a game, so their constructors are not public.
MADE_FOR_USERS = {
    "Agent",
    "AgentError",
    "Axes",
    "Batch",
    "Canvas",
    "DeclinedError",
    "Game",
    "Learner",
    "Network",
    "Settings",
    "State",
    "View",
    "BaseSetup",
    "BaseTable",
    "Shortlist",
}
ALIASES = {"Bools", "Floats", "Ints"}


def names_in(module_name):
    module = importlib.import_module(module_name)
    return {name: getattr(module, name) for name in module.__all__}


def methods_of(cls):
    """Its own public functions and properties, as functions, and whether each is a property."""
    found = {}
    for name, member in vars(cls).items():
        if name in fields_of(cls):  # A function may be a field's default.
            continue
        if isinstance(member, property | functools.cached_property):
            found[name] = getattr(member, "fget", None) or member.func, True
        elif inspect.isfunction(member) or isinstance(member, classmethod):
            found[name] = getattr(cls, name), False
    return {name: entry for name, entry in found.items() if not name.startswith("_")}


def fields_of(cls):
    return (
        [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    )


def signature_of(function):
    """With neither annotations nor `self`."""
    function = getattr(function, "py_func", function)
    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature(
        [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    )
