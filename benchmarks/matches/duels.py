"""Which of two agents is better. Each takes one seat against copies of the other.

One such match isn't enough: an agent can win just by being the odd one out.
"""

import itertools
from collections.abc import Mapping, Sequence

from runnerup.agents.naming.spec import AgentSpec
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.matches.summaries import Lead, Side
from runnerup.benchmarks.schema.outcome import AgentResult
from runnerup.benchmarks.stats.intervals import mean_of
from runnerup.envs.core.game import Game

Pair = tuple[str, str]  # The labels of the single agent, and of the one in the other seats.


def duel_matches(
    game: Game, agents: Mapping[str, AgentSpec], deals: int, seed: int
) -> dict[Pair, Match]:
    return {
        (single, rest): Match(game, [agents[single], agents[rest]], deals, seed)
        for single, rest in itertools.permutations(agents, 2)
    }


def leads_in(duels: Mapping[Pair, Side], labels: Sequence[str]) -> list[Lead]:
    """For each two: what a seat of the first gets over a seat of the second, in both duels."""
    leads = []
    for first, second in itertools.combinations(labels, 2):
        alone, outnumbered = duels[first, second], duels[second, first]
        sides = [(alone, alone.rest), (outnumbered.rest, outnumbered)]
        wins = mean_of([one.win_share() - other.win_share() for one, other in sides])
        returns = mean_of([one.mean_return() - other.mean_return() for one, other in sides])
        leads.append(Lead(first, second, None, wins, returns))
    return leads


def duel_results(
    duels: Mapping[Pair, Side], labels: Sequence[str]
) -> dict[str, dict[str, AgentResult]]:
    table: dict[str, dict[str, AgentResult]] = {}
    for single, rest in itertools.permutations(labels, 2):
        table.setdefault(single, {})[rest] = duels[single, rest].result(single)
    return table
