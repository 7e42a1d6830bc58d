"""Stopping a run whose numbers have blown up, before any of them is saved."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from torch import nn

from runnerup.agents.policies.layers import check_weights


class DivergedError(ValueError):
    """A loss is not finite, or a weight is beyond what a checkpoint may hold."""


def check_losses(figures: Mapping[str, Any]) -> None:
    for name, figure in figures.items():
        if name.endswith("loss") and not math.isfinite(figure):
            raise DivergedError(f"its {name} is {float(figure)}")


@contextlib.contextmanager
def as_divergence() -> Iterator[None]:
    """For checks of stored numbers."""
    try:
        yield
    except ValueError as error:
        raise DivergedError(str(error)) from None


@contextlib.contextmanager
def stopping_if_diverged(networks: Iterable[nn.Module], steps: int) -> Iterator[None]:
    """For an update. Torch may raise first, on the logits of weights that are no numbers."""
    try:
        try:
            yield
        except DivergedError:
            raise
        except Exception:
            _check_numbers(networks)
            raise
        _check_numbers(networks)
    except DivergedError as error:
        raise DivergedError(
            f"training diverged in the update after step {steps:,}: {error}. "
            "Try a lower learning rate or reward_scale"
        ) from None


def _check_numbers(networks: Iterable[nn.Module]) -> None:
    with as_divergence():
        for network in networks:
            for name, parameter in network.named_parameters():
                check_weights(name, parameter.numpy(force=True))
