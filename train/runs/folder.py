"""Starting, resuming, extending and loading a run."""

import contextlib
import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO

from runnerup.base import checks
from runnerup.base.locks import holding
from runnerup.base.paths import PathName, checked_path
from runnerup.base.writing import require_empty, write_json
from runnerup.envs.catalogue import game_with
from runnerup.train.learner.league import draw_opponents
from runnerup.train.learner.trainer import Experiment, Trainer
from runnerup.train.runs.checkpoint import load_checkpoint
from runnerup.train.runs.course import (
    CHECKPOINT,
    OnEvaluation,
    OnProgress,
    discard,
    refuse_to_train_over,
    run_to_the_end,
)
from runnerup.train.runs.experiments import (
    agents_named,
    check_agents,
    initial_policy,
    new_experiment,
    trusted_agents,
    with_files_read,
)
from runnerup.train.runs.manifest import (
    MANIFEST,
    held_out_of,
    manifest_of,
    read_manifest,
    warn_of_changed_files,
)
from runnerup.train.runs.trust import (
    refuse_strange_agents,
    refuse_strange_classes,
    unavailable_opponents,
)
from runnerup.train.sb3.callbacks import seat_opponents
from runnerup.train.settings import validated


def train_agent(
    game: str,
    out: PathName,
    *,
    options: Mapping[str, Any] | None = None,
    config: PathName | None = None,
    on_progress: OnProgress | None = None,
    on_evaluation: OnEvaluation | None = None,
    trust: bool = False,
    **settings: Any,
) -> Path:
    """Train an agent with PPO, and save the run in the new folder `out`.

    `settings`, such as `steps`, `opponents`, `policy` and `init`, change those in the TOML file
    `config`, which change the recipe's. After each rollout, `on_progress` gets the steps so far,
    the steps in all, and the rollout's mean return. `on_evaluation` gets each new row of
    `curve.csv`. With `trust`, the agents that the settings name may be files that run code.
    """
    rules, folder = game_with(game, {} if options is None else options), checked_path("out", out)
    experiment = new_experiment(rules, config, settings, checks.flag("trust", trust))
    _require_new(folder)
    trainer = _untrained(experiment)
    with holding(folder):
        _begin(experiment, folder)
        try:
            return run_to_the_end(trainer, folder, on_progress, on_evaluation)
        except Exception:
            if not trainer.history:  # Nothing is lost, and the mended command may use the folder.
                discard(folder)
            raise


def resume_training(
    run: PathName,
    *,
    steps: int | None = None,
    on_progress: OnProgress | None = None,
    on_evaluation: OnEvaluation | None = None,
    trust: bool = False,
) -> Path:
    """Go on from the last checkpoint, to the very weights that an unbroken run ends with.

    `steps` extends the run, finished or not, to that many in all. A run that names code as
    `module:name` needs `trust`, unless that is a class that is imported already.
    """
    folder = checked_path("run", run)
    read_manifest(folder)  # Now too, so that no lock is left in a folder that isn't a run's.
    with holding(folder):
        experiment = _with_files_that_are_left(_stored_experiment(folder, trust))
        if not trust:
            refuse_strange_agents(experiment.settings, folder)
        warn_of_changed_files(folder, experiment)
        trainer = _ready_to_go_on(experiment, folder)
        if steps is not None:
            _extend(trainer, steps, folder)
        return run_to_the_end(trainer, folder, on_progress, on_evaluation)


def train_or_resume(experiment: Experiment, folder: Path) -> None:
    with holding(folder):
        if (folder / MANIFEST).exists():
            warn_of_changed_files(folder, experiment)
        else:
            _begin(experiment, folder)
        run_to_the_end(_ready_to_go_on(experiment, folder), folder, None, None)


def load_model(run: PathName, *, trust: bool = False) -> MaskablePPO:
    """The run's model as of its last checkpoint, with its step count and its league as opponents.

    Nothing is unpickled. `trust` is as in `resume_training`, and also lets `learn` import the
    run's `module:name` opponents.
    """
    folder = checked_path("run", run)
    experiment = _stored_experiment(folder, trust)
    agents = unavailable_opponents(experiment.settings, trust) | dict(experiment.agents)
    experiment = _with_files_that_are_left(dataclasses.replace(experiment, agents=agents))
    if not (folder / CHECKPOINT).exists():
        raise ValueError(f"{run} has no {CHECKPOINT} yet")
    trainer = _restored(experiment, folder)
    rows, rng = trainer.model.n_envs, np.random.default_rng(experiment.settings.seed)
    seat_opponents(trainer.model, draw_opponents(trainer.league, rows, rng, draws=rows))
    vars(trainer.model)["greedy"] = experiment.settings.greedy  # For its file, if it is saved.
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


def _with_files_that_are_left(experiment: Experiment) -> Experiment:
    """One that is gone, such as the teacher of long ago, fails only if it is to play."""
    for name in agents_named(experiment.settings):
        with contextlib.suppress(ValueError):
            experiment = with_files_read(experiment, [name])
    return experiment


def _require_new(folder: Path) -> None:
    if (folder / MANIFEST).exists():
        raise ValueError(
            f"{folder} already holds a run: go on with --resume, or choose another folder"
        )
    require_empty(folder)


def _begin(experiment: Experiment, folder: Path) -> None:
    _require_new(folder)  # Only now that the folder is held is that sure to last.
    write_json(folder / MANIFEST, manifest_of(experiment))


def _restored(experiment: Experiment, folder: Path) -> Trainer:
    if not (folder / CHECKPOINT).exists():
        return _untrained(experiment)
    trainer = Trainer(experiment)
    load_checkpoint(folder / CHECKPOINT, trainer)
    return trainer


def _ready_to_go_on(experiment: Experiment, folder: Path) -> Trainer:
    trainer = _restored(experiment, folder)
    refuse_to_train_over(folder, trainer.steps_done)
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
        held_out = sorted({*held_out_of(folder), *trainer.experiment.held_out})
        write_json(folder / MANIFEST, manifest_of(trainer.experiment) | {"held_out": held_out})
