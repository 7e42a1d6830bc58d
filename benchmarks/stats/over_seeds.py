"""One figure for several training runs, as Agarwal and others advise (arXiv 2108.13264)."""

import dataclasses

import numpy as np
from numpy.typing import ArrayLike

from runnerup.benchmarks.stats.intervals import RESAMPLES, Estimate, percentile_interval
from runnerup.envs.core import checks

FEWEST_RUNS = 3


@dataclasses.dataclass(frozen=True)
class Aggregate:
    """The mean of the middle half of the scores. With under three runs it has no interval."""

    interquartile_mean: float
    interval: Estimate | None


def interquartile_mean(scores: ArrayLike, seed: int = 0) -> Aggregate:
    """Of `scores[run, task]`, or of one score a run. Runs are resampled for each task apart."""
    from scipy.stats import trim_mean  # It takes half a second to import.

    table = np.asarray(scores, np.float64)
    if table.ndim not in (1, 2) or not table.size or not np.isfinite(table).all():
        raise ValueError(f"scores must be finite numbers by run and task: {checks.shown(scores)}")
    table = table.reshape(len(table), -1)
    drawn = np.random.default_rng(checks.seed(seed)).integers(
        len(table), size=(1 + RESAMPLES, *table.shape)
    )
    drawn[0] = np.arange(len(table))[:, None]
    samples = table[drawn, np.arange(table.shape[1])].reshape(len(drawn), -1)
    estimate = percentile_interval(trim_mean(samples, 0.25, axis=1), len(table))
    return Aggregate(estimate.mean, estimate if len(table) >= FEWEST_RUNS else None)
