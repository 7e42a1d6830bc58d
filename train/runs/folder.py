"""Starting, resuming and extending a run, and what its folder holds."""

import contextlib
import dataclasses
import shutil
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from sb3_contrib import MaskablePPO

from runnerup.agents.policies.weights_file import FILE_IN_RUN, save_weights
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.paths import PathName, checked_path
from runnerup.base.writing import claim_folder, drafts_in, write_json
from runnerup.envs.catalogue import game_with
from runnerup.train.learner.evaluation import point_in
from runnerup.train.learner.league import draw_opponents
from runnerup.train.learner.trainer import Experiment, Trainer
from runnerup.train.runs import logs
from runnerup.train.runs.checkpoint import load_checkpoint, save_checkpoint
from runnerup.train.runs.experiments import (
    check_agents,
    initial_policy,
    new_experiment,
    trusted_agents,
)
from runnerup.train.runs.manifest import MANIFEST, command_for, manifest_of, read_manifest
from runnerup.train.runs.trust import refuse_strange_classes, unavailable_opponents
from runnerup.train.sb3.callbacks import seat_opponents
from runnerup.train.settings import validated

CHECKPOINT = "checkpoint.npz"
_BOARD, _STAGES = "tensorboard", "checkpoints"
_SECONDS_BETWEEN_SAVES = 10

_OnProgress: TypeAlias = Callable[[int, int, float], None]
_OnEvaluation: TypeAlias = Callable[[dict[str, float]], None]


def train_agent(
    game: str,
    out: PathName,
    *,
    options: Mapping[str, Any] | None = None,
    config: PathName | None = None,
    on_progress: _OnProgress | None = None,
    on_evaluation: _OnEvaluation | None = None,
    trust: bool = False,
    **settings: Any,
) -> Path:
    """Train a new run into the new folder `out`.

    `settings`, such as `steps`, `opponents`, `policy` and `init`, change those in the TOML file
    `config`, which change the recipe's. After each rollout, `on_progress` gets the steps so far,
    the steps in all, and the rollout's mean return. `on_evaluation` gets each new row of
    `curve.csv`. With `trust`, the agents that the settings name may be files that run code.
    """
    rules, folder = game_with(game, {} if options is None else options), checked_path("out", out)
    experiment = new_experiment(rules, config, settings, checks.flag("trust", trust))
    trainer = _begun(experiment, folder)
    try:
        return _run(trainer, folder, on_progress, on_evaluation)
    except Exception:
        if not trainer.history:  # Nothing is lost, and the mended command may use the same folder.
            with contextlib.suppress(OSError):
                (folder / MANIFEST).unlink()
                shutil.rmtree(folder / _BOARD)
                shutil.rmtree(folder / _STAGES)
        raise


def resume_training(
    run: PathName,
    *,
    steps: int | None = None,
    on_progress: _OnProgress | None = None,
    on_evaluation: _OnEvaluation | None = None,
    trust: bool = False,
) -> Path:
    """Go on from the last checkpoint, to the very weights that an unbroken run ends with.

    `steps` extends the run, finished or not, to that many in all. A run that names classes of its
    own needs `trust`, unless they are imported already.
    """
    folder = checked_path("run", run)
    trainer = _restored(_stored_experiment(folder, trust), folder)
    if steps is not None:
        _extend(trainer, steps, folder)
    return _run(trainer, folder, on_progress, on_evaluation)


def train_or_resume(experiment: Experiment, folder: Path) -> None:
    is_begun = (folder / MANIFEST).exists()
    _run((_restored if is_begun else _begun)(experiment, folder), folder, None, None)


def load_model(run: PathName, *, trust: bool = False) -> MaskablePPO:
    """The run's model as of its last checkpoint, with its step count and its league as opponents.

    Nothing is unpickled. `trust` is as in `resume_training`, and also lets `learn` import the
    run's `module:name` opponents.
    """
    folder = checked_path("run", run)
    experiment = _stored_experiment(folder, trust)
    agents = unavailable_opponents(experiment.settings, trust) | dict(experiment.agents)
    experiment = dataclasses.replace(experiment, agents=agents)
    if not (folder / CHECKPOINT).exists():
        raise ValueError(f"{run} has no {CHECKPOINT} yet")
    trainer = _restored(experiment, folder)
    rows, rng = trainer.model.n_envs, np.random.default_rng(experiment.settings.seed)
    seat_opponents(trainer.model, draw_opponents(trainer.league, rows, rng, draws=rows))
    return trainer.model


def _stored_experiment(folder: Path, trust: bool) -> Experiment:
    game, settings = read_manifest(folder)
    if checks.flag("trust", trust):
        return Experiment(game, settings, trusted_agents(settings))
    refuse_strange_classes(settings, folder)
    return Experiment(game, settings)


def _untrained(experiment: Experiment) -> Trainer:
    trainer = Trainer(experiment)
    if experiment.settings.init:
        trainer.architecture.initialise(trainer.model.policy, initial_policy(experiment))
    return trainer


def _begun(experiment: Experiment, folder: Path) -> Trainer:
    trainer, manifest = _untrained(experiment), manifest_of(experiment)
    if (folder / MANIFEST).exists():
        raise ValueError(
            f"{folder} already holds a run: go on with --resume, or choose another folder"
        )
    claim_folder(folder)
    write_json(folder / MANIFEST, manifest)
    return trainer


def _restored(experiment: Experiment, folder: Path) -> Trainer:
    if not (folder / CHECKPOINT).exists():
        return _untrained(experiment)
    trainer = Trainer(experiment)
    load_checkpoint(folder / CHECKPOINT, trainer)
    return trainer


def _extend(trainer: Trainer, steps: int, folder: Path) -> None:
    """The manifest keeps when it was extended, so that its one command still repeats the run."""
    settings, steps = trainer.settings, validated({"steps": steps}).steps
    if steps < settings.steps:
        raise ValueError(f"steps counts the whole run, so it must be {settings.steps} or more")
    if steps > settings.steps:
        check_agents(trainer.experiment)
        extensions = (*settings.extensions, (trainer.steps_done, settings.steps))
        trainer.experiment = trainer.experiment.with_settings(steps=steps, extensions=extensions)
        write_json(folder / MANIFEST, manifest_of(trainer.experiment))


def _run(
    trainer: Trainer,
    folder: Path,
    on_progress: _OnProgress | None,
    on_evaluation: _OnEvaluation | None,
) -> Path:
    """All else in the folder follows from the checkpoint, so a kill can't leave them at odds."""
    game, stages = trainer.game, folder / _STAGES
    command = command_for(trainer.experiment)
    stages.mkdir(exist_ok=True)
    ahead = [
        stage
        for stage in stages.glob("agent-*.npz")
        if (steps := stage.stem.removeprefix("agent-")).isdecimal()
        and int(steps) > trainer.steps_done
    ]
    for stale in ahead + drafts_in(folder) + drafts_in(stages) + drafts_in(folder / _BOARD):
        stale.unlink()

    def save() -> None:
        save_checkpoint(folder / CHECKPOINT, trainer)
        save_weights(folder / FILE_IN_RUN, trainer.agent(), game, command)
        logs.write_tables(folder, trainer)

    def reached(point: Json) -> None:
        save_weights(stages / f"agent-{point['steps']}.npz", trainer.agent(), game, command)
        if on_evaluation:
            on_evaluation(dict(point))

    if is_untrained := trainer.settings.evaluations and not trainer.history:
        trainer.begin_curve()
    last_save = time.monotonic()
    board = logs.Board(folder / _BOARD, trainer)
    if is_untrained:
        reached(trainer.first_point)
    while not trainer.finished:
        row = trainer.advance()
        board.add(row)
        if point := point_in(row):
            reached(point)
        if time.monotonic() - last_save > _SECONDS_BETWEEN_SAVES:
            save()
            last_save = time.monotonic()
        if on_progress:
            on_progress(row["steps"], trainer.settings.steps, row["mean_return"])
    save()
    return folder
