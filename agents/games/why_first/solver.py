"""Exact best responses in any small game of one stage, and equilibria by CFR+."""

import contextlib
import functools
import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from runnerup.agents.games.why_first import cfr
from runnerup.agents.games.why_first.passes import Strategy, respond, strategy_of
from runnerup.agents.games.why_first.table_agent import TableAgent
from runnerup.agents.games.why_first.tree import Tree, tree_of
from runnerup.agents.solutions import BestResponse, Solution
from runnerup.base.archives import read_archive, write_archive
from runnerup.base.arrays import Json
from runnerup.base.reading import reading
from runnerup.envs.core.agent import Agent, DeclinedError
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import as_player
from runnerup.envs.core.provenance import identity_of
from runnerup.envs.kernels.cache import cache_folder

FORMAT_VERSION = 1
# These decide how `exact` plays, so they never change.
_HISTORIES_IN_ALL = 30_000_000_000
_FEWEST_ITERATIONS, _ENOUGH_FOR_EXACT, _MOST_ITERATIONS = 10, 200, 1000
_WORTH_A_FILE = 1_000_000  # Histories.


def solve(game: Game) -> Solution:
    strategies, figures = _solved(game)
    return Solution(
        figures["win_chances"], TableAgent(game, dict(enumerate(strategies))), figures["nash_conv"]
    )


def best_responses(game: Game, agents: Sequence[Agent] | None) -> list[BestResponse]:
    tree = tree_of(game)
    if agents is None:
        strategies = _solved(game)[0]
    else:
        strategies = [strategy_of(as_player(a, game), tree, seat) for seat, a in enumerate(agents)]
    return [
        BestResponse(seat, best, max(best - given, 0.0), TableAgent(game, {seat: response}))
        for seat, (given, best, response) in enumerate(respond(tree, strategies))
    ]


def agent(game: Game) -> Agent:
    tree = tree_of(game)
    if game.num_players > 2 or game.traits.return_sum is None:
        raise DeclinedError(
            f"exact needs two players and a constant sum in {game.name}, as in the presets tiny2 "
            "and small2: elsewhere CFR+ need not reach an equilibrium"
        )
    if _iterations(tree) < _ENOUGH_FOR_EXACT:
        raise DeclinedError("this game is too large for exact: try the preset tiny2 or small2")
    return solve(game).agent


def check_size(game: Game) -> None:
    tree_of(game)


def _iterations(tree: Tree) -> int:
    return min(max(_HISTORIES_IN_ALL // tree.histories, _FEWEST_ITERATIONS), _MOST_ITERATIONS)


@functools.lru_cache(maxsize=1)  # A match makes an agent for each seat and rotation.
def _solved(game: Game) -> tuple[list[Strategy], Json]:
    tree = tree_of(game)
    identity = {**identity_of(game), "iterations": _iterations(tree)}
    folder = cache_folder("solutions") if tree.histories > _WORTH_A_FILE else None
    path = folder and folder / f"{hashlib.sha256(repr(identity).encode()).hexdigest()[:24]}.npz"
    if path:
        with contextlib.suppress(OSError, ValueError):  # Then it is worked out again.
            return _load(path, tree)
        logging.getLogger("runnerup").warning(
            "runnerup: running CFR+, which takes a minute or two, the first time only."
        )
    exact = cfr.average_strategies(tree, identity["iterations"])
    strategies: list[Strategy] = [[each.astype(np.float32) for each in one] for one in exact]
    given, best, _ = zip(*respond(tree, strategies), strict=True)
    figures = {"win_chances": list(given), "nash_conv": sum(best) - sum(given)}
    if path:
        arrays = {
            f"{s}/{d}": each for s, one in enumerate(strategies) for d, each in enumerate(one)
        }
        with contextlib.suppress(OSError):
            write_archive(path, {"format_version": FORMAT_VERSION, **identity, **figures}, arrays)
    return strategies, figures


def _load(path: Path, tree: Tree) -> tuple[list[Strategy], Json]:
    with reading(path, "a solution"):
        header, arrays = read_archive(path, FORMAT_VERSION)
        depths, seats = range(len(tree.levels)), range(tree.num_seats)
        return [[arrays[f"{seat}/{depth}"] for depth in depths] for seat in seats], header
