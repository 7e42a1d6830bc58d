"""One figure for several training runs, as Agarwal and others advise (arXiv 2108.13264)."""

import dataclasses
import math

import numpy as np
from numpy.typing import ArrayLike

from runnerup.base import checks
from runnerup.base.validation import Figure
from runnerup.benchmarks.stats.intervals import RESAMPLES, Estimate, standard_error_interval, within

FEWEST_RUNS = 3


@dataclasses.dataclass(frozen=True)
class Aggregate:
    """A score over training runs (Agarwal and others, 2021).

    Attributes:
        interquartile_mean: the mean of the middle half of the runs' scores.
        interval: its bootstrap confidence interval, or None without three runs that differ.
    """

    interquartile_mean: Figure
    interval: Estimate | None


def interquartile_mean(
    scores: ArrayLike,
    seed: int = 0,
    *,
    same_runs: bool = False,
    bounds: tuple[float, float] = (-math.inf, math.inf),
) -> Aggregate:
    """The `Aggregate` of `scores`, which are [runs, tasks] or [runs].

    By default it uses a stratified bootstrap. Set `same_runs` if a row is one run, judged on every
    task: its scores then rise and fall together, so rows are resampled whole. The interval is kept
    within `bounds`, the least and the most that a score can be.
    """
    from scipy.stats import trim_mean  # It takes half a second to import.

    table = np.asarray(scores, np.float64)
    if table.ndim not in (1, 2) or not table.size or not np.isfinite(table).all():
        raise ValueError(f"scores must be finite numbers by run and task: {checks.shown(scores)}")
    table = table.reshape(len(table), -1)
    runs, tasks = table.shape
    strata = 1 if checks.flag("same_runs", same_runs) else tasks
    rng = np.random.default_rng(checks.seed(seed))
    drawn = rng.integers(runs, size=(1 + RESAMPLES, runs, strata))
    drawn[0] = np.arange(runs)[:, None]
    means = trim_mean(table[drawn, np.arange(tasks)].reshape(len(drawn), -1), 0.25, axis=1)
    estimate = standard_error_interval(means, runs)
    if runs < FEWEST_RUNS or estimate.low == estimate.high:
        return Aggregate(estimate.mean, None)
    return Aggregate(estimate.mean, within(estimate, *checks.items("bounds", bounds, 2)))
