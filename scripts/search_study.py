"""The docs' tables on search over a policy: python -m scripts.search_study [PART ...]"""

import functools
import sys
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.stats import ttest_rel

import runnerup
from runnerup.agents import PolicySearch
from runnerup.agents.match import play_rotations
from runnerup.agents.search.analysis import Analysis
from runnerup.agents.solving import solver_of
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.streams import Purpose, derive_seeds
from runnerup.envs.pod_racing.table import FIRST_PLAY
from runnerup.train import train_agent

OLD, NEW = "selfplay-v0", "selfplay-v1"
SEED, DEALS = 3000, 512
SEARCHES, TEMPERATURES = 32, (0.005, 0.1, 1.0)


class Counted(PolicySearch):
    choices = 0  # A forced move is no decision.

    def analyse(self, view: View) -> Analysis:
        Counted.choices += int((view.masks.sum(axis=1) > 1).sum())
        return super().analyse(view)


class Unweighted(Counted):
    def __init__(self, game: Game, policy: Any, rollouts: int) -> None:
        super().__init__(game, policy, rollouts=rollouts, draws=1)


class WithTheSameBids(Counted):
    def act(self, view: View) -> Ints:
        is_setting_up = view.masks[:, :FIRST_PLAY].any()  # All games of a batch are, or none.
        return self.policy.act(view) if is_setting_up else super().act(view)


class Averaged(PolicySearch):
    """The chances of its moves are the mean of what its searches arrive at."""

    def probabilities(self, view: View) -> Floats:
        chances: Floats = np.mean([self.analyse(view).improved for _ in range(SEARCHES)], axis=0)
        return chances


def gains(
    game: Game, name: str, budgets: dict[str, list[int]], kind: type[Counted] = Counted
) -> Iterator[str]:
    """In return, for each rival and each number of rollouts."""
    policy, seeds = (
        runnerup.make_agent(name, game),
        derive_seeds(SEED, Purpose.TRIAL, DEALS),
    )
    for rival, counts in budgets.items():
        rivals = [rival] * (game.num_players - 1)
        without = play_rotations(game, [policy, *rivals], seeds).returns[..., 0].mean(axis=1)
        for count in counts:
            search, Counted.choices = functools.partial(kind, policy=policy, rollouts=count), 0
            played = play_rotations(game, [search, *rivals], seeds)
            returns, seconds = played.returns[..., 0].mean(axis=1), played.effort[0, 2]
            low, high = ttest_rel(returns, without).confidence_interval()
            yield (
                f"{game.title} | {name} | {rival} | {count} | "
                f"{1e3 * seconds / Counted.choices:.0f} ms | "
                f"{without.mean():.3f} | {returns.mean():.3f} | "
                f"{(low + high) / 2:+.3f} ({low:+.3f} to {high:+.3f})"
            )


def nash_convs() -> Iterator[str]:
    """Of a policy, and then of search over it at each temperature."""
    game = runnerup.make_game("why_first", preset="tiny2")
    for steps in (200_000, 3_000_000):
        with tempfile.TemporaryDirectory() as run:
            train_agent(game, run, steps=steps, evaluations=0)
            policy = runnerup.make_agent(run, game)
        agents: Any = [policy, *(Averaged(game, policy, temperature=t) for t in TEMPERATURES)]
        found = [solver_of(game).best_responses(game, [agent, agent]) for agent in agents]
        yield " | ".join([f"{steps:,}", *(f"{sum(r.gain for r in each):.3f}" for each in found)])


WHY_FIRST, POD_RACING = runnerup.make_game("why_first"), runnerup.make_game("pod_racing")
SOLO = runnerup.make_game("second_chance", num_players=1)
PARTS = {
    "why_first": gains(WHY_FIRST, OLD, {OLD: [240, 72], "ppo": [72], "heuristic": [72]}),
    "unweighted": gains(WHY_FIRST, OLD, {OLD: [336]}, Unweighted),
    "pod_racing": gains(POD_RACING, OLD, {OLD: [320, 80], "ppo": [80]}, WithTheSameBids),
    "solo": gains(SOLO, OLD, {"nobody": [256, 64]}),
    "why_first-v1": gains(WHY_FIRST, NEW, {NEW: [72]}),
    "pod_racing-v1": gains(POD_RACING, NEW, {NEW: [80]}, WithTheSameBids),
    "solo-v1": gains(SOLO, NEW, {"nobody": [64]}),
    "tiny2": nash_convs(),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        for row in PARTS[part]:
            print(f"| {row} |", flush=True)
