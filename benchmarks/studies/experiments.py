"""The training runs of a study. These functions import torch only when they are called."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from runnerup.agents.naming.catalogue import path_as_name, resolve
from runnerup.agents.naming.files import AgentFile
from runnerup.agents.naming.spec import AgentSpec, Kind
from runnerup.agents.naming.versions import as_typed_now
from runnerup.base.arrays import Json
from runnerup.base.importing import (
    import_paths_in,
    imported,
    refuse_what_workers_cannot_import,
    with_classes_named,
)
from runnerup.base.paths import PathName
from runnerup.envs.core.game import Game
from runnerup.train.settings import with_agents_renamed

if TYPE_CHECKING:
    from runnerup.train.runs.experiments import Experiment


def experiment_for(
    game: Game, settings: Mapping[str, Any], trust: bool, known: Iterable[AgentSpec]
) -> Experiment:
    """`known` has agents that the settings may name, and that have been resolved already."""
    from runnerup.train.runs.experiments import new_experiment

    return new_experiment(game, None, settings, trust, {spec.name: spec for spec in known})


def against(experiment: Experiment, opponent: AgentSpec) -> Experiment:
    """With that opponent alone, even if it is one that no setting could name."""
    from runnerup.train.play.league import UNNAMED
    from runnerup.train.runs.experiments import check_agents

    name = UNNAMED if opponent.source.kind is Kind.OBJECT or opponent.trusted else opponent.name
    agents = {**experiment.agents, name: opponent}
    experiment = dataclasses.replace(experiment.with_settings(opponents=(name,)), agents=agents)
    check_agents(experiment)
    return experiment


def inputs_of(experiment: Experiment) -> list[AgentSpec]:
    """The files and the code that its settings name, be they agents or classes."""
    paths = import_paths_in(experiment.settings.as_json())
    for path in paths:
        imported("code", path)
    return [*experiment.agents.values(), *map(resolve, paths)]


def check_workers_can_import(experiment: Experiment, workers: int | None, ray: str | None) -> None:
    if ray is not None or workers not in (None, 1):
        refuse_what_workers_cannot_import(experiment.settings.as_json())


def with_config(config: PathName | None, settings: Json) -> Json:
    from runnerup.train.recipes import read_settings

    return ({} if config is None else read_settings(config, settings)) | settings


def spelt_out(game: Game, stored: Mapping[str, Any]) -> Json:
    """Stored settings in today's form. It reads no file, but imports the learner that they name."""
    from runnerup.train.recipes import settings_for

    return settings_for(game, stored).as_json()


def as_named(value: Any) -> Any:
    """Settings as a command holds them: with names for agents, paths and classes."""
    if isinstance(value, Mapping):
        return with_agents_renamed({key: as_named(value[key]) for key in value}, as_typed_now)
    if isinstance(value, list | tuple):
        return [as_named(entry) for entry in value]
    if isinstance(value, AgentFile):
        return path_as_name(value.__name__)
    is_path = isinstance(value, os.PathLike)
    return path_as_name(value) if is_path else with_classes_named("a setting", value)
