"""Exact results, for the games that have a solver."""

from collections.abc import Sequence

from runnerup.agents.baselines import baselines_of
from runnerup.agents.solutions import BestResponse, Solution, Solver
from runnerup.base.text import listed
from runnerup.envs.catalogue import game_class, games, versions_of
from runnerup.envs.core.agent import Agent, DeclinedError
from runnerup.envs.core.game import Game, require_game


def solve(game: Game) -> Solution:
    """Each seat's chance to win when all seats choose as well as they can."""
    return _solver_of(game).solve(game)


def best_responses(game: Game, agents: Sequence[Agent] | None = None) -> list[BestResponse]:
    """For each seat, the best that it can do while the others keep to `agents`.

    There is one agent for each seat, and by default all play the equilibrium of `solve`. Each is
    asked about every position: by `probabilities` if it has that, else once by `act`. So the
    result is exact for agents without memory that are deterministic or give their probabilities.
    """
    return _solver_of(game).best_responses(game, agents)


def exact_agent(game: Game) -> Agent:
    return _solver_of(game).agent(game)


def _solver_of(game: Game) -> Solver:
    require_game(game)
    if solver := baselines_of(game).solver:
        return solver
    solved = [
        name
        for name in games()
        if baselines_of(game_class(f"{name}-v{versions_of(name)[-1]}")).solver
    ]
    raise DeclinedError(
        f"only {listed(solved)} {'are' if solved[1:] else 'is'} solved exactly, not {game.name}"
    )
