"""What the workers of a run exchange. A single worker exchanges nothing."""

import contextlib
import dataclasses
import hashlib
import time
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import distributed
from torch.optim.optimizer import register_optimizer_step_pre_hook

from runnerup.base.faults import WorkerLostError
from runnerup.envs.kernels.streams import Purpose, derive_seed
from runnerup.train.nested_state import encoded

_Value = TypeVar("_Value")
_GATHERING = 0  # In place of the size of a gradient.
_PAUSE = 2e-4  # Seconds.


@dataclasses.dataclass(frozen=True)
class Workers:
    """The processes that train a run together. Each calls these methods in the same order.

    Attributes:
        count: how many there are.
        rank: this one's number, from 0.
    """

    count: int = 1
    rank: int = 0

    def share_of(self, array: NDArray[Any]) -> NDArray[Any]:
        """This worker's part of an array that all have."""
        return np.array_split(array, self.count)[self.rank]

    def joined(self, share: NDArray[Any]) -> NDArray[Any]:
        """All workers' arrays, one after the other."""
        return np.concatenate(self.gathered(share)) if self.count > 1 else share

    def gathered(self, value: _Value) -> list[_Value]:
        """Each worker's value, by rank."""
        values = [value] * self.count
        if self.count > 1:
            with _exchanging(_GATHERING):
                distributed.all_gather_object(values, value)
        return values


def from_the_first(message: bytes) -> bytes:
    holder = [message]
    with _exchanging(_GATHERING):
        distributed.broadcast_object_list(holder, src=0)
    return holder[0]


def own_seed(workers: Workers, seed: int) -> int:
    return derive_seed(seed, Purpose.WORKER, workers.rank) if workers.count > 1 else seed


def mean_figures(workers: Workers, figures: Mapping[str, float]) -> dict[str, float]:
    """Each over the workers that have it."""
    everyones = workers.gathered(figures)
    names = dict.fromkeys(name for each in everyones for name in each)
    return {n: float(np.mean([each[n] for each in everyones if n in each])) for n in names}


def check_agreement(workers: Workers, learner: str, state: Mapping[str, Any]) -> None:
    """A checkpoint holds the state of the first alone."""
    for name, part in state.items():
        arrays: list[NDArray[Any]] = []
        digest = hashlib.sha256()
        with contextlib.suppress(TypeError):  # The checkpoint will say what can't be saved.
            digest.update(repr(encoded(part, arrays)).encode())
        for array in arrays:
            digest.update(array.tobytes())
        if len({*workers.gathered(digest.digest())}) > 1:
            raise ValueError(
                f"{learner}'s {name} differs between the workers: what it keeps from a rollout "
                "must go through an optimiser, or through self.workers.joined"
            )


def averaging_gradients(workers: Workers) -> contextlib.AbstractContextManager[object]:
    """Before the step of any optimiser, so that a learner need do nothing for it."""
    if workers.count == 1:
        return contextlib.nullcontext()
    return register_optimizer_step_pre_hook(_average_gradients)


def _average_gradients(optimizer: torch.optim.Optimizer, *_arguments: object) -> None:
    parameters = (each for group in optimizer.param_groups for each in group["params"])
    if not (gradients := [each.grad for each in parameters if each.grad is not None]):
        return
    flat = torch.cat([each.flatten() for each in gradients])
    with _exchanging(len(flat)):
        distributed.all_reduce(flat)
    means = torch.split(flat / distributed.get_world_size(), [each.numel() for each in gradients])
    for gradient, mean in zip(gradients, means, strict=True):
        gradient.copy_(mean.view_as(gradient))


@contextlib.contextmanager
def _exchanging(what: int) -> Iterator[None]:
    """Gloo would hang or abort if the workers were at different exchanges."""
    bounds = torch.tensor([what, -what])
    try:
        meeting = distributed.all_reduce(bounds, distributed.ReduceOp.MAX, async_op=True)
        while not meeting.is_completed():  # Its own wait ignores Ctrl-C.
            time.sleep(_PAUSE)
        meeting.wait()
        if bounds.sum():
            raise ValueError(
                "the workers did not all make the same optimiser steps. Take the minibatches from "
                "rollout.minibatches, and never stop early on one worker's figures"
            )
        yield
    except RuntimeError as error:
        raise WorkerLostError(str(error)) from error
