"""The payoff tensor: every way to seat some agents. A match plays all rotations of one."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from runnerup.agents.naming.spec import AgentSpec
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.schema.outcome import Payoffs
from runnerup.benchmarks.stats.tally import Tally
from runnerup.envs.core.game import Game

MOST_PROFILES = 4096


def payoff_matches(
    game: Game, agents: Mapping[str, AgentSpec], deals: int, seed: int
) -> list[Match]:
    if (count := len(agents) ** game.num_players) > MOST_PROFILES:
        raise ValueError(
            f"{len(agents)} agents can take {game.num_players} seats in {count:,} ways, "
            f"but the limit of a payoff tensor is {MOST_PROFILES:,}"
        )
    sources, line_ups = [*agents.values()], _line_ups(len(agents), game.num_players)
    return [Match(game, [sources[each] for each in line_up], deals, seed) for line_up in line_ups]


def payoffs_from(labels: list[str], seats: int, tallies: Iterator[Tally]) -> Payoffs:
    """It takes one of `tallies` for each of `payoff_matches`."""
    sums = np.zeros((seats, *[len(labels)] * seats))
    counts = np.zeros(sums.shape[1:])
    for line_up in _line_ups(len(labels), seats):
        for rotation, by_place in enumerate(next(tallies).mean_returns()):
            profile = tuple(np.roll(line_up, rotation))
            sums[:, *profile] += np.roll(by_place, rotation)
            counts[profile] += 1
    return Payoffs(labels, (sums / counts).round(9).tolist())


def _line_ups(agents: int, seats: int) -> list[tuple[int, ...]]:
    profiles = itertools.product(range(agents), repeat=seats)
    return [each for each in profiles if all(each <= each[r:] + each[:r] for r in range(seats))]
