"""Training to the end, or until something stops it."""

import contextlib
import dataclasses
import signal
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from runnerup.base.arrays import Json
from runnerup.base.faults import Terminated
from runnerup.train.runs.evaluation import point_in
from runnerup.train.runs.files import RunFiles
from runnerup.train.runs.trainer import Trainer
from runnerup.train.workers.together import with_its_workers

OnProgress: TypeAlias = Callable[[int, int, float], None]
OnRow: TypeAlias = Callable[[dict[str, float]], object]


@dataclasses.dataclass(frozen=True)
class Hooks:
    """As `train_agent` describes them."""

    on_progress: OnProgress | None = None
    on_evaluation: OnRow | None = None
    on_log: OnRow | None = None

    def tell(self, row: Json, planned_steps: int) -> None:
        if self.on_log:
            self.on_log(dict(row))
        if self.on_evaluation and (point := point_in(row)):
            self.on_evaluation(point)
        if self.on_progress and "mean_return" in row:
            self.on_progress(row["steps"], planned_steps, row["mean_return"])


def run_to_the_end(trainer: Trainer, folder: Path, hooks: Hooks) -> Path:
    """Whatever stops it, the folder is left with the last rollout that was whole."""
    files = RunFiles(trainer, folder)
    with _noting_sigterm() as terminated:
        try:
            with with_its_workers(trainer):
                for row in _rows_of(trainer):
                    files.add(row)
                    hooks.tell(row, trainer.settings.steps)
                    if terminated.is_set() and trainer.history:
                        break
            files.save()
        except (Exception, KeyboardInterrupt) as error:
            with contextlib.suppress(OSError, ValueError):  # The first error says more.
                _note_the_steps(error, folder, files.save_the_last_whole_rollout())
            raise
    if terminated.is_set():
        _note_the_steps(stop := Terminated(), folder, trainer.steps_done)
        raise stop
    return folder


def _rows_of(trainer: Trainer) -> Iterator[Json]:
    if trainer.settings.evaluations and not trainer.history:
        trainer.begin_curve()
        yield trainer.first_point
    while not trainer.finished:
        yield trainer.advance()


def _note_the_steps(error: BaseException, folder: Path, steps: int) -> None:
    if steps:
        error.add_note(f"({folder} holds the run as of step {steps:,}.)")


@contextlib.contextmanager
def _noting_sigterm() -> Iterator[threading.Event]:
    """A scheduler sends it before it kills a job. A program's own handler stays."""
    came, is_main = threading.Event(), threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL:
        yield came
        return
    signal.signal(signal.SIGTERM, lambda *_: came.set())
    try:
        yield came
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
