"""Training to the end, and keeping the run's folder up to date on the way.

All else in the folder follows from the checkpoint, so a kill can't leave them at odds.
"""

import contextlib
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from runnerup.agents.naming.listing import checkpoints_in
from runnerup.agents.policies.weights_file import FILE_IN_RUN, save_weights
from runnerup.base.arrays import Json
from runnerup.base.locks import FolderInUseError, check_still_held
from runnerup.base.writing import drafts_in
from runnerup.train.learner.evaluation import point_in
from runnerup.train.learner.trainer import Trainer
from runnerup.train.runs import history, logs
from runnerup.train.runs.checkpoint import Checkpoint, checkpoint_of, load_checkpoint
from runnerup.train.runs.manifest import MANIFEST, command_for, held_out_of

CHECKPOINT = "checkpoint.npz"
_BOARD, _STAGES, _PROGRESS = "tensorboard", "checkpoints", "progress.csv"
_SECONDS_BETWEEN_SAVES = 10

OnProgress: TypeAlias = Callable[[int, int, float], None]
OnEvaluation: TypeAlias = Callable[[dict[str, float]], None]


def run_to_the_end(
    trainer: Trainer,
    folder: Path,
    on_progress: OnProgress | None,
    on_evaluation: OnEvaluation | None,
) -> Path:
    """Whatever stops it, the folder is left with the last rollout that was whole."""
    files = _Files(trainer, folder)

    def reached(point: Json) -> None:
        if on_evaluation and point:
            on_evaluation(dict(point))

    try:
        if trainer.settings.evaluations and not trainer.history:
            trainer.begin_curve()
            reached(files.add(trainer.first_point))
        while not trainer.finished:
            row = trainer.advance()
            reached(files.add(row))
            if on_progress:
                on_progress(row["steps"], trainer.settings.steps, row["mean_return"])
        files.save(trainer)
    except (Exception, KeyboardInterrupt) as error:
        with contextlib.suppress(OSError, ValueError):  # The first error says more.
            if steps := files.save_the_last_whole_rollout():
                error.add_note(f"({folder} holds the run as of step {steps:,}.)")
        raise
    return folder


def refuse_to_train_over(folder: Path, steps: int) -> None:
    """`steps` are the checkpoint's. A kill leaves neither the agent nor its log ahead of those."""
    if not (folder / CHECKPOINT).exists():
        if (folder / FILE_IN_RUN).exists() or any(checkpoints_in(folder / _STAGES)):
            raise ValueError(
                f"{folder} has lost its {CHECKPOINT}, and starting again would replace its trained "
                "agents. To train on from one of them, start a new run with --init"
            )
    elif (logged := logs.last_steps(folder / _PROGRESS)) > steps:
        raise ValueError(
            f"{folder} was trained for {logged:,} steps, but its {CHECKPOINT} is of step "
            f"{steps:,}. To go back there and lose the later agents, delete {_PROGRESS}"
        )


def discard(folder: Path) -> None:
    with contextlib.suppress(OSError, FolderInUseError):
        check_still_held(folder)
        (folder / MANIFEST).unlink()
        for name in (_BOARD, _STAGES):
            shutil.rmtree(folder / name, ignore_errors=True)


class _Files:
    def __init__(self, trainer: Trainer, folder: Path) -> None:
        self._trainer, self._folder = trainer, folder
        self._origin = command_for(trainer.experiment), held_out_of(folder)
        self._rows = [*filter(None, [trainer.first_point, *trainer.history])]
        self._curve = [*filter(None, map(point_in, self._rows))]
        self._board = logs.Board(folder / _BOARD, self._rows)
        self._tables = logs.Table(folder / _PROGRESS), logs.Table(folder / "curve.csv")
        self._whole: Checkpoint | None = None
        self._saved_at = time.monotonic()
        # An older release's checkpoint holds all the rows itself.
        self._saved_parts = (
            history.count_parts(trainer.history) * (folder / history.FOLDER).exists()
        )
        self._remove_what_is_ahead()

    def add(self, row: Json) -> Json:
        """Returns its point of the curve, if it has one."""
        trainer = self._trainer
        if trainer.history:
            self._whole = checkpoint_of(trainer)
            if len(trainer.history) == 1:  # So a trained agent with no checkpoint has lost it.
                self._save_checkpoint(self._whole)
        if point := point_in(row):
            check_still_held(self._folder)
            (self._folder / _STAGES).mkdir(exist_ok=True)
            self._export(trainer, f"{_STAGES}/agent-{point['steps']}.npz")
            self._curve.append(point)
        self._rows.append(row)
        self._board.update(self._rows)
        if trainer.history and time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save(trainer)
        return point

    def save(self, trainer: Trainer) -> None:
        self._save_checkpoint(self._whole or checkpoint_of(trainer))
        self._save_the_rest(trainer)

    def save_the_last_whole_rollout(self) -> int:
        """The trainer itself may be in the middle of an update. Returns the steps, or else 0."""
        if self._whole is None:
            return 0
        self._save_checkpoint(self._whole)
        restored = Trainer(self._trainer.experiment)
        load_checkpoint(self._folder / CHECKPOINT, restored)
        self._save_the_rest(restored)
        return restored.steps_done

    def _save_checkpoint(self, checkpoint: Checkpoint) -> None:
        history.save_parts(self._folder, self._trainer.history, self._saved_parts)
        self._saved_parts = history.count_parts(self._trainer.history)
        checkpoint.save(self._folder / CHECKPOINT)

    def _save_the_rest(self, trainer: Trainer) -> None:
        self._export(trainer, FILE_IN_RUN)
        self._board.update(self._rows)
        for table, rows in zip(self._tables, [trainer.history, self._curve], strict=True):
            table.update(rows)
        self._saved_at = time.monotonic()

    def _export(self, trainer: Trainer, name: str) -> None:
        save_weights(self._folder / name, trainer.agent(), trainer.game, *self._origin)

    def _remove_what_is_ahead(self) -> None:
        """Of the checkpoint, after a kill."""
        stages = checkpoints_in(self._folder / _STAGES)
        stale = [path for steps, path in stages.items() if steps > self._trainer.steps_done]
        for name in ("", _STAGES, _BOARD, history.FOLDER):
            stale += drafts_in(self._folder / name)
        for path in stale:
            path.unlink()
