"""Comparisons that allow for what is yet to happen."""

import math

from runnerup.envs.kernels.compiling import fast_kernel


@fast_kernel
def soft_sign(lead: float, noise: float) -> float:
    """From -1 to 1, and 0.7 at a lead of `noise`."""
    return lead / math.sqrt(lead * lead + noise * noise)


@fast_kernel
def chance_ahead(lead: float, noise: float) -> float:
    return 0.5 + 0.5 * soft_sign(lead, noise)
