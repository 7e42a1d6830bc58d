"""Comparisons that allow for what is yet to happen."""

import math

from runnerup.base.arrays import Floats
from runnerup.envs.kernels.compiling import fast_kernel


@fast_kernel
def soft_sign(lead: float, noise: float) -> float:
    """From -1 to 1, and 0.7 at a lead of `noise`."""
    return lead / math.sqrt(lead * lead + noise * noise)


@fast_kernel
def chance_ahead(lead: float, noise: float) -> float:
    return 0.5 + 0.5 * soft_sign(lead, noise)


@fast_kernel
def with_another(first: float, second: float, ahead: float) -> tuple[float, float]:
    """The chances to be first and second, with one more rival, who is ahead with that chance."""
    return first * (1 - ahead), second * (1 - ahead) + first * ahead


@fast_kernel
def first_and_second(values: Floats, count: int, figure: int, noise: float) -> tuple[float, float]:
    """The chances that no other ends ahead of the figure, and that exactly one does."""
    first, second = 1.0, 0.0
    for other in range(count):
        if other != figure:
            ahead = chance_ahead(values[other] - values[figure], noise)
            first, second = with_another(first, second, ahead)
    return first, second
