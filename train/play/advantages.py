"""Generalised advantage estimation (Schulman and others, arXiv 1506.02438)."""

import numpy as np
from numpy.typing import ArrayLike

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats
from runnerup.envs.kernels.compiling import entry_point


def compute_gae(
    rewards: ArrayLike,
    values: ArrayLike,
    episode_starts: ArrayLike,
    gamma: float = 1.0,
    gae_lambda: float = 0.8,
) -> Floats:
    """Generalised advantage estimates [T] of trajectories that lie end to end, as in a `Rollout`.

    The three arrays are [T]. Each trajectory is taken to end with its game, at a value of 0.
    """
    paid, expected = np.array(rewards, np.float64), np.array(values, np.float64)
    starts = np.array(episode_starts, np.bool_)
    if paid.ndim != 1 or not paid.shape == expected.shape == starts.shape:
        raise ValueError(
            "rewards, values and episode_starts must be vectors of one length, "
            f"not of shapes {paid.shape}, {expected.shape} and {starts.shape}"
        )
    rates = checks.real("gamma", gamma, 0, 1), checks.real("gae_lambda", gae_lambda, 0, 1)
    advantages = np.empty(len(paid), np.float32)
    _from_the_end(paid, expected, starts, *rates, advantages)
    return advantages


@entry_point
def _from_the_end(
    rewards: Floats, values: Floats, starts: Bools, gamma: float, gae_lambda: float, out: Floats
) -> None:
    ahead = 0.0  # The lambda-return from the trajectory's next decision on.
    for at in range(len(rewards) - 1, -1, -1):
        advantage = rewards[at] + gamma * ahead - values[at]
        out[at] = advantage
        ahead = 0.0 if starts[at] else values[at] + gae_lambda * advantage
