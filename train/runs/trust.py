"""A stored run names code. None of it is imported or called unless its user vouches for the run."""

from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import torch
from sb3_contrib import MaskablePPO

from runnerup.agents.naming.catalogue import AgentSource
from runnerup.base import checks
from runnerup.base.importing import already_imported, import_paths_in, is_import_path
from runnerup.train.learner.league import UNNAMED
from runnerup.train.settings import KEYWORD_TABLES, Settings

_PARTS_OF_A_MODEL = torch.nn.Module, torch.optim.Optimizer, MaskablePPO
_IF_YOU_TRUST_IT = "If you trust the run, pass --trust, or in Python trust=True"


def classes_in(settings: Settings) -> list[str]:
    return import_paths_in(settings.model_dump(include={"policy", "algorithm", *KEYWORD_TABLES}))


def agents_in_code(settings: Settings) -> list[str]:
    return import_paths_in([*settings.opponents, settings.teacher, settings.init])


def refuse_strange_classes(settings: Settings, run: Path) -> None:
    """A part of a model that this process has imported already is no stranger."""
    for path in classes_in(settings):
        named = already_imported(path)
        if not (isinstance(named, type) and issubclass(named, _PARTS_OF_A_MODEL)):
            _refuse(path, run)


def refuse_strange_agents(settings: Settings, run: Path) -> None:
    """Nor is a class of agents. A function may be anything, and would be called."""
    for path in agents_in_code(settings):
        named = already_imported(path)
        if not (isinstance(named, type) and hasattr(named, "act")):
            _refuse(path, run)


def _refuse(path: str, run: Path) -> NoReturn:
    raise ValueError(
        f"{run} names {checks.shown(path)}, and loading it imports that code. {_IF_YOU_TRUST_IT}"
    )


def unavailable_opponents(settings: Settings, trust: bool) -> dict[str, AgentSource]:
    """For a loaded model. They say why only if they are to play, so that it can still predict."""
    reasons = {UNNAMED: "was an object, which a run can't store"} | {
        name: f"is code that the run names. {_IF_YOU_TRUST_IT}"
        for name in settings.opponents
        if is_import_path(name) and not trust
    }
    return {name: _refusal(name, reason) for name, reason in reasons.items()}


def _refusal(name: str, reason: str) -> Callable[[object], NoReturn]:
    def refuse(_game: object) -> NoReturn:
        raise ValueError(
            f"the opponent {checks.shown(name)} {reason}. "
            "Or seat others with model.env.set_attr('opponents', ...)"
        )

    return refuse
