"""Telling a caller how much of the work is done."""

from collections.abc import Callable


def share_of(
    on_progress: Callable[[float], None] | None, start: float, end: float
) -> Callable[[float], None] | None:
    """For one stage of the work, which takes the progress from `start` to `end`."""
    return on_progress and (lambda done: on_progress(start + (end - start) * done))
