"""One trainer in several processes. Worker 0 alone evaluates, and reads and writes the folder."""

import contextlib
import os
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cloudpickle
import torch
from torch import distributed

from runnerup.base.faults import WorkerLostError
from runnerup.envs.catalogue import register_game
from runnerup.train.runs.checkpoint import checkpoint_of, trainer_from
from runnerup.train.runs.trainer import Trainer
from runnerup.train.workers.connecting import connected, leading
from runnerup.train.workers.team import Workers, from_the_first


@contextlib.contextmanager
def with_its_workers(trainer: Trainer) -> Iterator[None]:
    """Inside, each `advance` of the trainer is made by all of them."""
    are_waiting = distributed.is_torchelastic_launched()
    if trainer.settings.workers == 1 or (trainer.finished and not are_waiting):
        yield
        return
    checkpoint = checkpoint_of(trainer) if trainer.history else None
    run = trainer.experiment.with_settings(evaluations=0), trainer.start, trainer.history
    message = cloudpickle.dumps((*run, checkpoint))
    with leading(trainer.settings.workers) as trainer.learner.workers:
        from_the_first(message)
        yield


def follows_under_torchrun(count: int) -> bool:
    """If torchrun started this process as another worker than the first, it does that work."""
    if count == 1 or not distributed.is_torchelastic_launched():
        return False
    if count != int(launched := os.environ["WORLD_SIZE"]):
        raise ValueError(f"workers is {count}, but torchrun has started {launched} processes")
    if rank := int(os.environ["RANK"]):
        try:
            follow(count, rank)
        except WorkerLostError:
            raise WorkerLostError("the run has stopped: worker 0 says why") from None
    return rank > 0


def follow(count: int, rank: int, meeting: Path | None = None) -> None:
    """Be another worker than the first, until the run is finished."""
    usual = signal.signal(signal.SIGTERM, signal.SIG_IGN)  # The first finishes its rollout.
    try:
        with connected(count, rank, meeting) as workers:
            _follow(workers, *cloudpickle.loads(from_the_first(b"")))
    finally:
        signal.signal(signal.SIGTERM, usual)


def _follow(workers: Workers, experiment: Any, start: Any, history: Any, checkpoint: Any) -> None:
    register_game(type(experiment.game))  # A new process knows only the installed games.
    if experiment.settings.device in ("cuda", "auto") and torch.cuda.is_available():
        own = int(os.environ.get("LOCAL_RANK", workers.rank)) % torch.cuda.device_count()
        experiment = experiment.with_settings(device=f"cuda:{own}")
    trainer = (
        trainer_from(checkpoint, experiment, history, Path("worker 0"))
        if checkpoint
        else Trainer(experiment, start)
    )
    trainer.learner.workers = workers
    while not trainer.finished:
        trainer.advance()
