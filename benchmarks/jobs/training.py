"""Training a run, as a job. It imports torch only when it is called."""

from __future__ import annotations

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from runnerup.agents.naming.catalogue import resolve
from runnerup.agents.naming.spec import AgentSpec
from runnerup.base.importing import (
    is_import_path,
)
from runnerup.benchmarks.jobs.pool import Needs
from runnerup.envs.catalogue import register_game

if TYPE_CHECKING:
    from runnerup.train.runs.experiments import Experiment


@dataclasses.dataclass(frozen=True)
class Training:
    """It goes on from the run's last checkpoint, so it costs little to do again."""

    experiment: Experiment
    folder: Path
    may_diverge: bool = False  # Then it returns how it did so, and doesn't fail.

    def __call__(self) -> str | None:
        from runnerup.train.learners.divergence import DivergedError
        from runnerup.train.runs.starting import train_or_resume

        register_game(type(self.experiment.game))  # A worker knows only the installed games.
        try:
            train_or_resume(self.experiment, self.folder)
        except DivergedError as error:
            if not self.may_diverge:
                raise
            return str(error)
        return None

    @property
    def needs(self) -> Needs:
        settings = self.experiment.settings
        return Needs(settings.threads * settings.workers, settings.device)

    def __str__(self) -> str:
        return f"the training of {self.folder}"

    def agent(self, stage: Path | None = None) -> AgentSpec:
        """Once it is done. Its policy's class was the user's own choice, so it is trusted."""
        return resolve(stage or self.folder, trust=is_import_path(self.experiment.settings.policy))
