"""Keeping a run's folder up to date.

All else in the folder follows from the checkpoint, so a kill can't leave them at odds.
"""

import contextlib
import dataclasses
import shutil
import time
from pathlib import Path

from runnerup.agents.naming.listing import checkpoints_in
from runnerup.agents.policies.weights_file import FILE_IN_RUN, save_weights
from runnerup.base.arrays import Json
from runnerup.base.importing import is_import_path
from runnerup.base.locks import FolderInUseError, check_still_held
from runnerup.base.writing import drafts_in
from runnerup.train.learners.round_trip import check_restored
from runnerup.train.runs import history, logs
from runnerup.train.runs.checkpoint import Checkpoint, checkpoint_of, load_checkpoint
from runnerup.train.runs.evaluation import point_in
from runnerup.train.runs.manifest import MANIFEST, command_for, read_manifest, write_manifest
from runnerup.train.runs.trainer import Trainer

CHECKPOINT = "checkpoint.npz"
_BOARD, _STAGES, _PROGRESS = "tensorboard", "checkpoints", "progress.csv"
_SECONDS_BETWEEN_SAVES = 10
_MOST_SHARE_SAVING = 0.03  # Of a run's time. A replay buffer takes long to write.
_MOST_MEGABYTES_COPIED = 16  # After each rollout, so that a failure loses none.


class RunFiles:
    def __init__(self, trainer: Trainer, folder: Path) -> None:
        self._trainer, self._folder = trainer, folder
        self._command, self._manifest = command_for(trainer.experiment), read_manifest(folder)
        self._rows = [*filter(None, [trainer.first_point, *trainer.history])]
        self._curve = [*filter(None, map(point_in, self._rows))]
        self._board = logs.Board(folder / _BOARD, self._rows)
        self._tables = logs.Table(folder / "curve.csv"), logs.Table(folder / _PROGRESS)
        self._last_whole: Checkpoint | None = None
        self._saved_at, self._save_seconds = time.monotonic(), 0.0
        has_parts = (folder / history.FOLDER).exists()  # Or else the checkpoint held all the rows.
        self._saved_parts = history.count_parts(trainer.history) if has_parts else 0
        self._remove_what_is_ahead()

    def add(self, row: Json) -> None:
        trainer = self._trainer
        if trainer.history:
            whole = checkpoint_of(trainer)
            self._last_whole = whole.copy() if whole.megabytes <= _MOST_MEGABYTES_COPIED else None
            if len(trainer.history) == 1:  # So a trained agent with no checkpoint has lost it.
                self._save_the_first(whole)
        if not trainer.held_out <= {*self._manifest.held_out}:
            held_out = sorted(trainer.held_out | {*self._manifest.held_out})
            self._manifest = dataclasses.replace(self._manifest, held_out=held_out)
            write_manifest(self._folder, trainer.experiment, self._manifest)
        if point := point_in(row):
            check_still_held(self._folder)
            (self._folder / _STAGES).mkdir(exist_ok=True)
            self._export(trainer, f"{_STAGES}/agent-{point['steps']}.npz")
            self._curve.append(point)
        self._rows.append(row)
        self._board.update(self._rows)
        pause = _SECONDS_BETWEEN_SAVES if self._last_whole else self._pause_for_a_large_state()
        if trainer.history and time.monotonic() - self._saved_at > pause:
            self.save()

    def save(self) -> None:
        start = time.monotonic()
        self._save_checkpoint(self._last_whole or checkpoint_of(self._trainer))
        self._save_the_rest(self._trainer)
        self._save_seconds = self._saved_at - start

    def save_the_last_whole_rollout(self) -> int:
        """The trainer itself may be in the middle of an update. Returns the steps, or else 0."""
        if self._last_whole:
            self._save_checkpoint(self._last_whole)
        if not (self._folder / CHECKPOINT).exists():
            return 0
        restored = load_checkpoint(self._folder / CHECKPOINT, self._trainer.experiment)
        self._save_the_rest(restored)
        return restored.steps_done

    def _pause_for_a_large_state(self) -> float:
        return max(_SECONDS_BETWEEN_SAVES, self._save_seconds / _MOST_SHARE_SAVING)

    def _save_the_first(self, checkpoint: Checkpoint) -> None:
        """A user's learner shows now, and not after hours, whether it can be restored."""
        self._save_checkpoint(checkpoint)
        path, experiment = self._folder / CHECKPOINT, self._trainer.experiment
        if is_import_path(experiment.settings.learner):
            try:
                check_restored(self._trainer.learner, load_checkpoint(path, experiment).learner)
            except ValueError:
                self._last_whole = None
                path.unlink()
                raise

    def _save_checkpoint(self, checkpoint: Checkpoint) -> None:
        history.save_parts(self._folder, self._trainer.history, self._saved_parts)
        self._saved_parts = history.count_parts(self._trainer.history)
        checkpoint.save(self._folder / CHECKPOINT)

    def _save_the_rest(self, trainer: Trainer) -> None:
        self._export(trainer, FILE_IN_RUN)
        self._board.update(self._rows)
        curve = [point for point in self._curve if point["steps"] <= trainer.steps_done]
        for table, rows in zip(self._tables, [curve, trainer.history], strict=True):
            table.update(rows)
        self._saved_at = time.monotonic()

    def _export(self, trainer: Trainer, name: str) -> None:
        origin = self._command, self._manifest.held_out, trainer.settings.player_counts
        save_weights(self._folder / name, trainer.agent(), trainer.game, *origin)

    def _remove_what_is_ahead(self) -> None:
        """Of the checkpoint, after a kill."""
        stages = checkpoints_in(self._folder / _STAGES)
        stale = [path for steps, path in stages.items() if steps > self._trainer.steps_done]
        for name in ("", _STAGES, _BOARD, history.FOLDER):
            stale += drafts_in(self._folder / name)
        for path in stale:
            path.unlink()


def is_finished(folder: Path, steps: int) -> bool:
    """The log is the last file that a run writes."""
    return logs.last_steps(folder / _PROGRESS) >= steps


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


def discard_if_untrained(folder: Path) -> None:
    """Nothing is lost, and the mended command may use the folder."""
    if (folder / CHECKPOINT).exists():
        return
    with contextlib.suppress(OSError, FolderInUseError):
        check_still_held(folder)
        (folder / MANIFEST).unlink()
        for name in (_BOARD, _STAGES):
            shutil.rmtree(folder / name, ignore_errors=True)
