"""Training a run, as a job."""

import dataclasses
import json
from pathlib import Path

from runnerup.agents.catalogue import AgentSource, known_as
from runnerup.base.arrays import Json
from runnerup.base.paths import PathName
from runnerup.envs.core.game import Game

TARGET = "target"
PACKAGES = "torch", "stable-baselines3", "sb3-contrib"


@dataclasses.dataclass(frozen=True)
class Training:
    """It goes on from the run's last checkpoint, so it costs little to do again."""

    game: Game
    folder: Path
    settings: Json
    target: AgentSource = "random"  # What the name TARGET stands for among the opponents.

    def __call__(self) -> None:
        from runnerup.train import resume_training, train_agent
        from runnerup.train.runs.manifest import MANIFEST

        with known_as(TARGET, self.target):
            if (self.folder / MANIFEST).exists():
                resume_training(self.folder)
            else:
                train_agent(self.game.name, self.folder, options=self.game.options, **self.settings)

    def __str__(self) -> str:
        return f"the training of {self.folder}"


def resolved_settings(game: Game, file: PathName | None, settings: Json) -> Json:
    """All of a run's settings, checked."""
    from runnerup.train.config import read_settings
    from runnerup.train.runs.folder import checked_config

    given = (read_settings(file) if file else {}) | settings
    as_stored: Json = json.loads(json.dumps(dataclasses.asdict(checked_config(game, None, given))))
    return as_stored
