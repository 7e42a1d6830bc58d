"""Exact win chances, an equilibrium and best responses for First to Reverse."""

import functools
from collections.abc import Sequence

import numpy as np
import psutil

from runnerup.agents.games.first_to_reverse.induction import count_cells, sweep
from runnerup.agents.games.first_to_reverse.table_agent import TableAgent, tabulate
from runnerup.agents.games.first_to_reverse.throws import THROWS
from runnerup.agents.solutions import BestResponse, Solution
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import as_player
from runnerup.envs.first_to_reverse.rules import SEATS

MOST_POSITIONS = 64_000_000
# For each cell: the values, and a table of rerolls for each seat and for the equilibrium.
_BYTES_A_CELL = 8 * SEATS * SEATS + 4 * (SEATS + 1)
_START = 0, 0  # The cell with all pawns on 0, and seat 0 to move.
_NOTHING_GIVEN: Floats = np.zeros((0, len(THROWS)), np.float32)


def solve(game: Game) -> Solution:
    win_chances, rerolls = _equilibrium(_solvable(game, _BYTES_A_CELL))
    return Solution(list(win_chances), TableAgent(game, rerolls))


def best_responses(game: Game, agents: Sequence[Agent] | None) -> list[BestResponse]:
    given = _NOTHING_GIVEN
    if agents is None:
        rerolls = _equilibrium(_solvable(game, _BYTES_A_CELL))[1]
    else:
        _solvable(game, _BYTES_A_CELL + given.itemsize * len(THROWS))
        rerolls = _no_rerolls(game)
        if game.options["reroll"]:
            given = np.zeros((len(rerolls), len(THROWS)), np.float32)
            tabulate(game, [as_player(each, game) for each in agents], given)

    as_given = _win_chances(game, [], given, rerolls)
    responses = []
    for seat in range(SEATS):
        chosen = rerolls.copy()
        chance = _win_chances(game, [seat], given, chosen)[seat]
        gain = max(chance - as_given[seat], 0.0)
        responses.append(BestResponse(seat, chance, gain, TableAgent(game, chosen)))
    return responses


def check_size(game: Game) -> None:
    _solvable(game, _BYTES_A_CELL)


def agent(game: Game) -> Agent:
    if not game.options["reroll"]:
        return TableAgent(game, np.zeros(0, np.int32))  # There is nothing to decide.
    return solve(game).agent


@functools.lru_cache(maxsize=1)  # A match makes an agent for each seat and rotation.
def _equilibrium(game: Game) -> tuple[list[float], Ints]:
    rerolls = _no_rerolls(game)
    return _win_chances(game, range(SEATS), _NOTHING_GIVEN, rerolls), rerolls


def _no_rerolls(game: Game) -> Ints:
    return np.zeros(count_cells(game.options["turnarounds"]), np.int32)


def _win_chances(game: Game, choosers: Sequence[int], given: Floats, rerolls: Ints) -> list[float]:
    options = game.options
    flags = np.array([options["reroll"] and seat in choosers for seat in range(SEATS)], np.int64)
    values = np.zeros((len(rerolls), SEATS, SEATS))
    scratch = np.zeros(SEATS, np.int64), np.zeros((len(THROWS) + 1, SEATS))
    sweep(np.array(options["turnarounds"], np.int64), flags, given, rerolls, values, *scratch)
    chances: list[float] = values[_START].tolist()
    return chances


def _solvable(game: Game, bytes_a_cell: int) -> Game:
    turnarounds = game.options["turnarounds"]
    cells = count_cells(turnarounds)
    needs = f"turnarounds {turnarounds} need {cells * bytes_a_cell / 1e9:.1f} GB of tables"
    if cells * SEATS > MOST_POSITIONS:
        raise ValueError(
            f"{needs}, for {cells * SEATS:,} positions; the limit is {MOST_POSITIONS:,} positions"
        )
    if cells * bytes_a_cell > (free := psutil.virtual_memory().available):
        raise ValueError(f"{needs}, but the limit here is the {free / 1e9:.1f} GB of free memory")
    return game
