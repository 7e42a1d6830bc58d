"""Training a run, as a job. Only these functions import torch, and only when they are called."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runnerup.agents.naming.catalogue import AgentSource, name_of
from runnerup.agents.naming.files import AgentFile
from runnerup.base.importing import is_import_path, with_classes_named
from runnerup.base.paths import PathName
from runnerup.benchmarks.jobs.pool import Needs
from runnerup.envs.catalogue import register_game
from runnerup.envs.core.game import Game

if TYPE_CHECKING:
    from runnerup.train.learner.trainer import Experiment


@dataclasses.dataclass(frozen=True)
class Training:
    """It goes on from the run's last checkpoint, so it costs little to do again."""

    experiment: Experiment
    folder: Path

    def __call__(self) -> None:
        from runnerup.train.runs.folder import train_or_resume

        register_game(type(self.experiment.game))  # A worker knows only the installed games.
        train_or_resume(self.experiment, self.folder)

    @property
    def needs(self) -> Needs:
        return Needs(self.experiment.settings.threads, self.experiment.settings.device)

    def __str__(self) -> str:
        return f"the training of {self.folder}"

    def agent(self) -> AgentSource:
        """Once it is done. Its policy's class was the user's own choice, so it is trusted."""
        from runnerup.train import TrustedModel

        is_own_class = is_import_path(self.experiment.settings.policy)
        return TrustedModel(self.folder) if is_own_class else self.folder


def experiment_for(
    game: Game,
    file: PathName | None,
    settings: Mapping[str, Any],
    trust: bool,
    known: Mapping[str, AgentSource],
) -> Experiment:
    from runnerup.train.runs.experiments import new_experiment

    return new_experiment(game, file, settings, trust, known)


def as_named(value: Any) -> Any:
    """Settings as a command holds them: with names for agents, paths and classes."""
    if isinstance(value, Mapping):
        return {key: as_named(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [as_named(entry) for entry in value]
    is_file = isinstance(value, AgentFile | os.PathLike)
    return name_of(value) if is_file else with_classes_named("a setting", value)
