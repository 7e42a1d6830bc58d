"""What the best fixed pair of bids gains against a policy in Pod Racing, racing as that does.

python -m scripts.fixed_bids [AGENT]
"""

import functools
import sys
from typing import Any

import numpy as np
from scipy.stats import ttest_1samp

import runnerup
from runnerup.agents.match import play_rotations
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.streams import Purpose, derive_seeds
from runnerup.envs.pod_racing.table import BID_BURSTSHIP, BID_CONTROLSHIP

GAME, GARNETS = runnerup.make_game("pod_racing"), 10
# The deals of each round, and how many pairs go on. The last round's choose nothing.
ROUNDS = [(256, 20), (1024, 6), (4096, 1), (8192, 1)]


class FixedBids:
    def __init__(self, game: Game, policy: str, bids: tuple[int, int]) -> None:
        self.policy, self.bids = runnerup.make_agent(policy, game, seed=0), bids

    def act(self, view: View) -> Ints:
        tasks = GAME.observation_layout["task"].read(view.observations)
        bidding = [tasks[:, BID_BURSTSHIP] > 0, tasks[:, BID_CONTROLSHIP] > 0]
        return np.select(bidding, self.bids, self.policy.act(view))


def gains(policy: str, bids: tuple[int, int], deals: int) -> Floats:
    """By deal. The policy's own return among copies is the mean of all four seats'."""
    seeds = derive_seeds(deals, Purpose.TRIAL, deals)
    line_up: list[Any] = [functools.partial(FixedBids, policy=policy, bids=bids), *[policy] * 3]
    returns: Floats = play_rotations(GAME, line_up, seeds).returns[..., 0].mean(axis=1)
    return returns - own_return(policy)


@functools.cache
def own_return(policy: str) -> float:
    seeds = derive_seeds(0, Purpose.TRIAL, 2048)
    return float(play_rotations(GAME, [policy] * 4, seeds).returns.mean())


def main(policy: str = "selfplay") -> None:
    pairs = [(one, other) for one in range(GARNETS + 1) for other in range(GARNETS + 1 - one)]
    for deals, kept in ROUNDS:
        found = {bids: gains(policy, bids, deals) for bids in pairs}
        pairs = sorted(pairs, key=lambda bids: -found[bids].mean())[:kept]
    low, high = ttest_1samp(found[pairs[0]], 0).confidence_interval()
    print(f"Bids of {pairs[0]} gain {(low + high) / 2:+.3f} ({low:+.3f} to {high:+.3f}).")


if __name__ == "__main__":
    main(*sys.argv[1:])
