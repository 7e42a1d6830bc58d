"""Starting, resuming and extending a run."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from torch.distributed import is_torchelastic_launched

from runnerup.base import checks
from runnerup.base.importing import MOVE_IT_TO_A_MODULE, defined_in_main
from runnerup.base.locks import holding
from runnerup.base.paths import PathName, checked_path
from runnerup.base.text import listed
from runnerup.base.writing import require_empty
from runnerup.envs.catalogue import game_with
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import changes
from runnerup.train.runs.experiments import Experiment, check_agents, check_workers, new_experiment
from runnerup.train.runs.files import discard_if_untrained, is_finished, refuse_to_train_over
from runnerup.train.runs.loop import Hooks, OnProgress, OnRow, run_to_the_end
from runnerup.train.runs.manifest import MANIFEST, Manifest, read_manifest, write_manifest
from runnerup.train.runs.restoring import restored, stored_experiment
from runnerup.train.runs.trainer import Trainer
from runnerup.train.runs.trust import refuse_strange_code
from runnerup.train.settings import OF_THE_MACHINE, Settings, validated_as
from runnerup.train.workers.together import follows_under_torchrun


def train_agent(
    game: str | Game,
    out: PathName,
    *,
    options: Mapping[str, Any] | None = None,
    config: PathName | None = None,
    on_progress: OnProgress | None = None,
    on_evaluation: OnRow | None = None,
    on_log: OnRow | None = None,
    trust: bool = False,
    **settings: Any,
) -> Path:
    """Train an agent, and save the run in `out`: a new folder, or this same run's, unfinished.

    Args:
        settings: such as `learner`, `steps`, `opponents` and `init`. They change those in the TOML
            file `config`, which change the recipe's.
        on_progress: after each rollout it gets the steps so far, the steps in all, and the
            rollout's mean return.
        on_evaluation: it gets each new row of `curve.csv`.
        on_log: it gets every figure that is logged, as one dict a rollout, with its `steps`.
        trust: the agents that the settings name may be files that run code.
    """
    if isinstance(game, Game) and options is not None:
        raise ValueError("options go with a game's name: this game has its own already")
    rules = game if isinstance(game, Game) else game_with(game, {} if options is None else options)
    folder = checked_path("out", out)
    experiment = new_experiment(rules, config, settings, checks.flag("trust", trust))
    if follows_under_torchrun(experiment.settings.workers):
        return folder
    hooks = Hooks(on_progress, on_evaluation, on_log)
    if local := defined_in_main(experiment.settings.as_json()):
        warnings.warn(
            f"{local[0]} is defined in this script or notebook, so no other process can resume "
            f"this run or import that class. {MOVE_IT_TO_A_MODULE}",
            stacklevel=2,
        )
    if (folder / MANIFEST).exists():
        with holding(folder):
            manifest = read_manifest(folder)
            experiment = _the_same_unfinished_run(experiment, manifest, folder)
            return run_to_the_end(_going_on(experiment, manifest, folder), folder, hooks)
    require_empty(folder)
    trainer = restored(experiment, folder)
    with holding(folder):
        _begin(experiment, folder)
        try:
            return run_to_the_end(trainer, folder, hooks)
        except Exception:
            discard_if_untrained(folder)
            raise


def resume_training(
    run: PathName,
    *,
    steps: int | None = None,
    device: str | None = None,
    threads: int | None = None,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
    on_evaluation: OnRow | None = None,
    on_log: OnRow | None = None,
    trust: bool = False,
) -> Path:
    """Go on from the last checkpoint, to the very weights that an unbroken run ends with.

    `steps` extends the run, finished or not, to that many in all. With another `device`, `threads`
    or number of `workers`, it goes on otherwise. A run that names code as `module:name` needs
    `trust`, unless that is a class that is imported already.
    """
    folder = checked_path("run", run)
    given = {"steps": steps, "device": device, "threads": threads, "workers": workers}
    given = {name: value for name, value in given.items() if value is not None}
    asked = validated_as(Settings, given).model_dump(include={*given})
    if follows_under_torchrun(asked.get("workers", 1)):
        return folder
    begun = read_manifest(folder)  # Now too, so that no lock is left where there is no run.
    if workers is None and begun.config.get("workers", 1) != 1 and is_torchelastic_launched():
        raise ValueError("under torchrun, give the number of workers also when you resume")
    with holding(folder):
        manifest = read_manifest(folder)
        if not checks.flag("trust", trust):
            refuse_strange_code(manifest.config, folder)
        steps = asked.pop("steps", None)
        experiment = stored_experiment(manifest, trust, may_import=True).with_settings(**asked)
        check_workers(experiment)
        trainer = _going_on(experiment, manifest, folder, steps)
        return run_to_the_end(trainer, folder, Hooks(on_progress, on_evaluation, on_log))


def train_or_resume(experiment: Experiment, folder: Path) -> None:
    """For a study, which has made sure that the folder is this run's."""
    with holding(folder):
        if not (folder / MANIFEST).exists():
            _begin(experiment, folder)
        run_to_the_end(_going_on(experiment, read_manifest(folder), folder), folder, Hooks())


def _begin(experiment: Experiment, folder: Path) -> None:
    require_empty(folder)  # Only now that the folder is held is that sure to last.
    write_manifest(folder, experiment)


def _the_same_unfinished_run(asked: Experiment, manifest: Manifest, folder: Path) -> Experiment:
    """The experiment, with the stored run's extensions."""
    own = asked.settings.as_json()
    if manifest.game != asked.game or manifest.config.get("learner") != own["learner"]:
        raise _occupied(folder, "of another game or learner")
    stored = manifest.settings()
    if others := changes(stored.as_json(), own).keys() - {*OF_THE_MACHINE, "extensions"}:
        raise _occupied(folder, f"that differs in {listed(sorted(others))}")
    if is_finished(folder, stored.steps):
        raise _occupied(folder, "that is finished")
    if changed := manifest.changed_files(asked):
        raise _occupied(folder, f"that began before {listed(changed)} changed")
    return asked.with_settings(extensions=stored.extensions)


def _occupied(folder: Path, which: str) -> ValueError:
    return ValueError(
        f"{folder} already holds a run {which}: go on with that by --resume, "
        "or choose another folder"
    )


def _going_on(
    experiment: Experiment, manifest: Manifest, folder: Path, steps: int | None = None
) -> Trainer:
    trainer = restored(experiment, folder)
    refuse_to_train_over(folder, trainer.steps_done)
    if steps is not None:
        trainer.experiment = _extended(trainer, steps)
    if not trainer.finished:
        trainer.learner.check_resumable()
    for name in manifest.changed_files(experiment):
        warnings.warn(
            f"{name} has changed since {folder} began, so its command won't repeat this run",
            stacklevel=3,
        )
    settings = trainer.settings.as_json()
    if any(settings[name] != manifest.config.get(name) for name in ("steps", *OF_THE_MACHINE)):
        write_manifest(folder, trainer.experiment, manifest)
    return trainer


def _extended(trainer: Trainer, steps: int) -> Experiment:
    """The settings keep when it was extended, so that one command still repeats the run."""
    settings = trainer.settings
    if steps < settings.steps:
        raise ValueError(f"steps counts the whole run, so it must be {settings.steps} or more")
    if steps == settings.steps:
        return trainer.experiment
    check_agents(trainer.experiment)
    extensions = (*settings.extensions, (trainer.steps_done, settings.steps))
    return trainer.experiment.with_settings(steps=steps, extensions=extensions)
