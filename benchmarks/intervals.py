"""95% intervals over deals. The games of one deal are not independent, so each counts once."""

import dataclasses
import math
import statistics

from runnerup.envs.core.arrays import Floats

_Z = statistics.NormalDist().inv_cdf(0.975)
_ROUNDING_NOISE = 1e-20
_FEWEST_FOR_NORMAL = 30


@dataclasses.dataclass(frozen=True)
class Estimate:
    """A mean, and the ends of its 95% interval."""

    mean: float
    low: float
    high: float


def share_interval(shares: Floats) -> Estimate:
    """Wilson's interval for the mean of one share a deal, at the effective sample size.

    That is the number of coin flips whose mean would vary as much. With no variation to go by,
    as in a sweep, each deal counts as one flip, so the interval never shrinks to a point.
    """
    mean, flips = float(shares.mean()), float(len(shares))
    if (variance := float(shares.var())) > _ROUNDING_NOISE:
        flips = (flips - 1) * mean * (1 - mean) / variance
    pull = _Z**2 / flips
    centre = (mean + pull / 2) / (1 + pull)
    radius = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(mean, max(min(centre - radius, mean), 0), min(max(centre + radius, mean), 1))


def mean_interval(values: Floats) -> Estimate | None:
    """The normal interval for the mean of one value a deal; None if they are too few for it."""
    if len(values) < _FEWEST_FOR_NORMAL:
        return None
    mean, radius = float(values.mean()), _Z * float(values.std(ddof=1)) / math.sqrt(len(values))
    return Estimate(mean, mean - radius, mean + radius)
