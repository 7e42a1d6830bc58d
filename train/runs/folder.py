"""Starting and resuming a run, and what its folder holds."""

import shlex
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from sb3_contrib import MaskablePPO

from runnerup.agents.catalogue import agent_from
from runnerup.agents.policies.weights_file import FILE_IN_RUN, save_weights
from runnerup.base.paths import PathName, checked_path
from runnerup.base.writing import claim_folder, drafts_in, write_json
from runnerup.envs.catalogue import game_with
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import as_flags
from runnerup.train.config import TRAINING_OPPONENTS, Config, config_for, read_settings
from runnerup.train.learner.model import checked_device
from runnerup.train.learner.trainer import Trainer
from runnerup.train.runs import logs
from runnerup.train.runs.checkpoint import load_checkpoint, save_checkpoint
from runnerup.train.runs.manifest import MANIFEST, command_for, manifest_of, read_manifest

CHECKPOINT = "checkpoint.npz"
_BOARD = "tensorboard"
_SECONDS_BETWEEN_SAVES = 10

_OnProgress: TypeAlias = Callable[[int, int, float], None]


def train_agent(
    game: str,
    out: PathName,
    *,
    options: Mapping[str, Any] | None = None,
    config: PathName | None = None,
    on_progress: _OnProgress | None = None,
    **settings: Any,
) -> Path:
    """Train from nothing into the new folder `out`.

    `settings`, such as `steps`, `seed` and `opponents`, change those in the TOML file `config`,
    which change the game's own. After each rollout, `on_progress` gets the steps so far, the
    steps in all, and the rollout's mean return.
    """
    rules, folder = game_with(game, {} if options is None else options), checked_path("out", out)
    resolved = checked_config(rules, config, settings)
    trainer, manifest = Trainer(rules, resolved), manifest_of(rules, resolved)
    if (folder / MANIFEST).exists():
        raise ValueError(
            f"{folder} already holds a run: go on with --resume, or choose another folder"
        )
    claim_folder(folder)
    write_json(folder / MANIFEST, manifest)
    return _run(trainer, folder, on_progress)


def checked_config(game: Game, file: PathName | None, settings: Mapping[str, Any]) -> Config:
    """Whatever is wrong with a run's settings should fail before there is a folder."""
    if variant := game._options_with_decisions():
        raise ValueError(
            f"{game.name} as printed has nothing to decide, so nothing to learn: "
            f"train on its variant with {shlex.join(as_flags('--option', variant))}"
        )
    config = config_for(game, (read_settings(file) if file else {}) | dict(settings))
    checked_device(config.device)
    for name in config.opponents:
        if name not in TRAINING_OPPONENTS:
            agent_from(name, game, TRAINING_OPPONENTS)
    if config.teacher:
        agent_from(config.teacher, game)
    return config


def resume_training(run: PathName, *, on_progress: _OnProgress | None = None) -> Path:
    """Go on from the last checkpoint, to the very weights that an unbroken run ends with."""
    folder = checked_path("run", run)
    return _run(_restored(folder), folder, on_progress)


def load_model(run: PathName) -> MaskablePPO:
    """The run's model as of its last checkpoint. Nothing is unpickled."""
    trainer = _restored(checked_path("run", run))
    if not trainer.history:
        raise ValueError(f"{run} has no {CHECKPOINT} yet")
    trainer.model._custom_logger = False  # Or `learn` would ignore `verbose` and `tensorboard_log`.
    return trainer.model


def _restored(folder: Path) -> Trainer:
    trainer = Trainer(*read_manifest(folder))
    if (folder / CHECKPOINT).exists():
        load_checkpoint(folder / CHECKPOINT, trainer)
    return trainer


def _run(trainer: Trainer, folder: Path, on_progress: _OnProgress | None) -> Path:
    """All else in the folder follows from the checkpoint, so a kill can't leave them at odds."""
    game, stages = trainer.game, folder / "checkpoints"
    command = command_for(game, trainer.config)
    stages.mkdir(exist_ok=True)
    for draft in drafts_in(folder) + drafts_in(stages) + drafts_in(folder / _BOARD):
        draft.unlink()

    def save() -> None:
        save_checkpoint(folder / CHECKPOINT, trainer)
        save_weights(folder / FILE_IN_RUN, trainer.agent(), game, command)
        logs.write_tables(folder, trainer.history)

    last_save = time.monotonic()
    board = logs.Board(folder / _BOARD, trainer.history)
    while not trainer.finished:
        row = trainer.advance()
        board.add(row)
        if logs.is_evaluated(row):
            save_weights(stages / f"agent-{row['steps']}.npz", trainer.agent(), game, command)
        if time.monotonic() - last_save > _SECONDS_BETWEEN_SAVES:
            save()
            last_save = time.monotonic()
        if on_progress:
            on_progress(row["steps"], trainer.config.steps, row["mean_return"])
    save()
    return folder
