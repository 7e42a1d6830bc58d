"""95% bootstrap confidence intervals over whole deals, since a deal's games are not independent."""

import dataclasses
import functools
import math
from collections.abc import Iterable, Sequence
from typing import Annotated

import numpy as np
from pydantic import WrapValidator
from scipy import special

from runnerup.base.arrays import Floats, Ints
from runnerup.base.validation import Figure

RESAMPLES = 2000
FEWEST_DEALS_FOR_RETURNS = 30
LOOKS = [64 * 2**doublings for doublings in range(9)]  # In deals.
_BOUNDARY = 2.77  # In standard errors. Over all the looks, chance crosses it 5 times in 100.
_PARTS = 10  # Resamples are drawn in parts, to save memory.
_CONFIDENCE = 0.95
_TAIL = (1 - _CONFIDENCE) / 2
_DECIMALS = 12  # Beyond these there is only rounding, which differs between processors.


def _null_is(end: float) -> WrapValidator:
    """JSON has no infinity."""
    return WrapValidator(lambda value, checked: end if value is None else checked(value))


@dataclasses.dataclass(frozen=True)
class Estimate:
    """A mean, and the ends of its 95% confidence interval. A rating's may be infinite."""

    mean: Figure
    low: Annotated[Figure, _null_is(-math.inf)]
    high: Annotated[Figure, _null_is(math.inf)]


@dataclasses.dataclass(frozen=True, eq=False)
class Resampled:
    """A mean over `deals` deals, each of which gives a value from `least` to `most`."""

    draws: Floats  # The mean itself, and then that of each resample.
    deals: int
    least: float
    most: float

    @property
    def mean(self) -> float:
        return round(float(self.draws[0]), _DECIMALS)

    def __sub__(self, other: "Resampled") -> "Resampled":
        """Paired: matches with one seed and length have the same deals and the same resamples."""
        bounds = self.least - other.most, self.most - other.least
        return Resampled(self.draws - other.draws, self.deals, *bounds)

    def estimate(self) -> Estimate:
        """No resample holds an outcome that never came up, so the interval leaves room for one.

        With no wins, or no losses, that makes it Clopper and Pearson's.
        """
        seen = percentile_interval(self.draws, self.deals)
        unseen = 1 - _TAIL ** (1 / self.deals)
        low = min(seen.low, seen.mean - unseen * (seen.mean - self.least))
        high = max(seen.high, seen.mean + unseen * (self.most - seen.mean))
        return Estimate(seen.mean, round(low, _DECIMALS), round(high, _DECIMALS))

    def estimate_if_enough(self) -> Estimate | None:
        """For returns, whose bounds are only the extremes that were seen."""
        return self.estimate() if self.deals >= FEWEST_DEALS_FOR_RETURNS else None


def resample_means(sums: Floats | Ints, sizes: Ints, seed: int) -> Floats:
    """The mean over all groups, and then over each resample of them."""
    both = _times_drawn(len(sums), seed) @ np.stack([sums, sizes], axis=1, dtype=np.float64)
    means: Floats = both[:, 0] / both[:, 1]
    return means


def percentile_interval(draws: Floats, sample_size: int) -> Estimate:
    """Widened as Student's t widens the normal one, or small samples would cover too little."""
    tail = special.ndtr(-_small_sample_factor(sample_size) * special.ndtri(1 - _TAIL))
    mean, low, high = np.round([draws[0], *np.quantile(draws[1:], [tail, 1 - tail])], _DECIMALS)
    return Estimate(float(mean), float(min(low, mean)), float(max(high, mean)))


def standard_error_interval(draws: Floats, sample_size: int) -> Estimate:
    """For a handful of values, whose resamples can never reach past the least and the most."""
    factor = _small_sample_factor(max(sample_size, 2))
    reach = factor * special.ndtri(1 - _TAIL) * draws[1:].std()
    return Estimate(*np.round(draws[0] + np.array([0, -reach, reach]), _DECIMALS).tolist())


def within(estimate: Estimate, least: float, most: float) -> Estimate:
    low, high = (
        min(max(estimate.low, least), estimate.mean),
        max(min(estimate.high, most), estimate.mean),
    )
    return Estimate(estimate.mean, float(low), float(high))


def clear_signs(differences: Iterable[Resampled]) -> list[int]:
    """1 or -1 for each that is significantly above or below 0, else 0.

    The chance that any sign is wrong is about 5%, however many there are: each must stand out
    more than the largest of all of them does in 95% of the resamples.
    """
    largest, found = np.zeros(1), []
    for difference in differences:
        mean, resamples = difference.draws[0], difference.draws[1:]
        error, estimate = max(resamples.std(), 10.0**-_DECIMALS), difference.estimate()
        largest = np.maximum(largest, np.abs(resamples - mean) / error)
        score = abs(mean) / error / _small_sample_factor(difference.deals)
        found.append((score, (estimate.low > 0) - (estimate.high < 0)))
    threshold = np.quantile(largest, _CONFIDENCE)
    return [sign if score > threshold else 0 for score, sign in found]


def mean_of(scores: Sequence[Resampled]) -> Resampled:
    """Of scores on the same deals."""
    least, most = np.mean([(each.least, each.most) for each in scores], axis=0).tolist()
    return Resampled(np.mean([each.draws for each in scores], axis=0), scores[0].deals, least, most)


def least_of(scores: Sequence[Resampled]) -> tuple[int, Estimate]:
    """Which is lowest, and a 95% confidence interval for the lowest of their true means.

    The lowest that is seen was helped by luck. So the high end must hold for all the scores at
    once (max-T bootstrap), while the low end need only hold for the one that is truly lowest.
    """
    draws, estimates = (
        np.stack([each.draws for each in scores], axis=1),
        [each.estimate() for each in scores],
    )
    errors = np.maximum(draws[1:].std(axis=0), 10.0**-_DECIMALS)
    largest = np.quantile(((draws[1:] - draws[0]) / errors).max(axis=1), 1 - _TAIL)
    reaches = largest * errors * _small_sample_factor(max(scores[0].deals, 2))
    highs = [
        min(max(own.high, own.mean + reach), max(each.most, own.high))
        for each, own, reach in zip(scores, estimates, reaches.tolist(), strict=True)
    ]
    lowest, low = int(draws[0].argmin()), min(each.low for each in estimates)
    return lowest, Estimate(estimates[lowest].mean, low, round(min(highs), _DECIMALS))


def sign_at_a_look(difference: Resampled) -> int:
    """As `clear_signs`, for one difference at each of `LOOKS` (Pocock's test)."""
    error = difference.draws[1:].std() * _small_sample_factor(difference.deals)
    estimate = difference.estimate()
    return int(abs(difference.mean) > _BOUNDARY * error) * (
        (estimate.low > 0) - (estimate.high < 0)
    )


def _small_sample_factor(size: int) -> float:
    if size < 2:
        return math.inf
    student = special.stdtrit(size - 1, 1 - _TAIL) / special.ndtri(1 - _TAIL)
    return float(student * math.sqrt(size / (size - 1)))


@functools.lru_cache(maxsize=1)
def _times_drawn(groups: int, seed: int) -> Floats:
    """[1 + RESAMPLES, groups]. The first row is the sample itself."""
    rng, times = np.random.default_rng(seed), np.ones((1 + RESAMPLES, groups))
    for some in np.split(times[1:], _PARTS):
        drawn = rng.integers(groups, size=some.shape) + groups * np.arange(len(some))[:, None]
        some[:] = np.bincount(drawn.ravel(), minlength=some.size).reshape(some.shape)
    return times
