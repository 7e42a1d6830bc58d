"""Duplicate matches: every deal is played once with each rotation of the agents."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from runnerup.agents.catalogue import AgentSource, agent_from, name_of
from runnerup.agents.match import play_rotations
from runnerup.benchmarks.intervals import mean_interval, share_interval
from runnerup.benchmarks.outcome import AgentResult, Results, save_results
from runnerup.envs.core import checks
from runnerup.envs.core.files import claim_folder
from runnerup.envs.core.game import Game, check_game
from runnerup.envs.core.streams import Purpose, derive_seeds

MOST_DEALS = 10_000_000
_DEALS_AT_ONCE = 1024


def run_benchmark(
    game: Game,
    agents: Sequence[AgentSource],
    *,
    deals: int = 2000,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    on_progress: Callable[[int], None] | None = None,
) -> Results:
    """Play `agents` against each other on deals that no batch ever trains on.

    The last agent fills any seats that are left; a single one plays against `random`.
    `on_progress` gets the number of deals played so far.
    """
    check_game(game)
    deals, seed = checks.integer("deals", deals, 1, MOST_DEALS), checks.seed(seed)
    players = game.num_players
    sources = checks.items(f"agents, for {players} seats,", agents, 1, players)
    if len(sources) == 1 < players:
        sources.append("random")
    for source in sources:
        agent_from(source, game)  # A bad name should fail before there is a folder.
    if out is not None:
        claim_folder(Path(out))

    entry_at = np.minimum(np.arange(players), len(sources) - 1)
    line_up = [sources[entry] for entry in entry_at]
    wins, returns = np.zeros((2, deals, players))
    for first in range(0, deals, _DEALS_AT_ONCE):
        last = min(first + _DEALS_AT_ONCE, deals)
        seeds = derive_seeds(seed, Purpose.EVALUATION, last - first, first)
        played = play_rotations(game, line_up, seeds)
        wins[first:last], returns[first:last] = played.wins.mean(1), played.returns.mean(1)
        if on_progress:
            on_progress(last)

    table = [
        AgentResult(
            name=name_of(source),
            seats=int((entry_at == entry).sum()),
            win_share=share_interval(wins[:, entry_at == entry].mean(axis=1)),
            mean_return=float(returns[:, entry_at == entry].mean()),
            return_interval=mean_interval(returns[:, entry_at == entry].mean(axis=1)),
        )
        for entry, source in enumerate(sources)
    ]
    results = Results(game, deals, seed, table)
    if out is not None:
        save_results(results, Path(out))
    return results
