"""Stopping a run whose numbers have blown up, before any of them is saved."""

import contextlib
import math
from collections.abc import Iterator, Mapping
from typing import Any

from sb3_contrib import MaskablePPO

from runnerup.agents.policies.network import check_weights
from runnerup.train.learner.optimizers import check_state


class DivergedError(ValueError):
    """A loss is not finite, or a weight is beyond what a checkpoint may hold."""


def check_losses(losses: Mapping[str, Any]) -> None:
    for name, loss in losses.items():
        if not math.isfinite(loss):
            raise DivergedError(f"its {name} is {float(loss)}")


@contextlib.contextmanager
def stopping_if_diverged(model: MaskablePPO, steps: int) -> Iterator[None]:
    """For an update. Torch may raise first, on the logits of weights that are no numbers."""
    try:
        try:
            yield
        except DivergedError:
            raise
        except Exception:
            _check_numbers(model)
            raise
        _check_numbers(model)
    except DivergedError as error:
        raise DivergedError(
            f"training diverged in the update after step {steps:,}: {error}. "
            "Try a lower learning_rate or reward_scale"
        ) from None


def _check_numbers(model: MaskablePPO) -> None:
    try:
        for name, parameter in model.policy.named_parameters():
            check_weights(name, parameter.numpy(force=True))
        check_state(model.policy.optimizer, model.policy.optimizer.state_dict()["state"])
    except ValueError as error:
        raise DivergedError(str(error)) from None
