"""Pickles name a class by its module, so the paths that earlier releases had must still import."""

import importlib
import importlib.abc
import importlib.machinery
import types
from typing import Any

# From each old module to those that now hold its classes.
_NOW_IN = {
    "runnerup.agents.uniform": ["runnerup.agents.random"],
    "runnerup.agents.network": [
        "runnerup.agents.policies.agent",
        "runnerup.agents.policies.network",
    ],
    "runnerup.agents.heuristics": [],
    "runnerup.agents.heuristics.agent": ["runnerup.agents.heuristic"],
    "runnerup.agents.heuristics.shortlist": [__name__],
    "runnerup.agents.exact": [],
    "runnerup.agents.exact.solver": ["runnerup.agents.solutions"],
    "runnerup.agents.exact.table_agent": ["runnerup.agents.games.first_to_reverse.table_agent"],
    "runnerup.benchmarks.outcome": ["runnerup.benchmarks.schema.outcome"],
}
SearchSettings = types.SimpleNamespace  # An older `search` held one, and nothing reads it.


class MovedModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, *_where: Any) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.ModuleSpec(name, self, is_package=True)
        return spec if name in _NOW_IN else None

    def exec_module(self, module: types.ModuleType) -> None:
        for newer in map(importlib.import_module, _NOW_IN[module.__name__]):
            classes = {name: each for name, each in vars(newer).items() if isinstance(each, type)}
            vars(module).update(classes)
