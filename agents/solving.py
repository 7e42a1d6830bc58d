"""Exact results, for the games that have a solver."""

from runnerup.agents.baselines import baselines_of
from runnerup.agents.solutions import Solution, Solver
from runnerup.base.text import listed
from runnerup.envs.catalogue import game_class, games, versions_of
from runnerup.envs.core.agent import Agent, DeclinedError
from runnerup.envs.core.game import Game, require_game


def solve(game: Game) -> Solution:
    """A `Solution`: a Nash equilibrium, as nearly as the game's solver finds one."""
    return solver_of(game).solve(game)


def check_solvable(game: Game) -> None:
    if check_size := getattr(solver_of(game), "check_size", None):
        check_size(game)


def exact_agent(game: Game) -> Agent:
    return solver_of(game).agent(game)


def solver_of(game: Game) -> Solver:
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
