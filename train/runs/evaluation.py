"""A point of a learning curve: an agent against each rule-based agent, always on the same deals."""

import math

from runnerup.agents.baselines import rule_based_agents
from runnerup.agents.match import Rotations, play_rotations
from runnerup.agents.naming.catalogue import AgentSource, built_in
from runnerup.base.arrays import Json
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.streams import Purpose, derive_seeds

_FEWEST_DEALS = 30  # For a standard error that gives a normal interval.
NASH_CONV = "nash_conv"
_ERROR_OF = "standard_error_of_"
_COLUMNS = "win_share_against_", "return_against_", _ERROR_OF, NASH_CONV


def evaluate(game: Game, agent: Agent, seed: int, deals: int) -> dict[str, float]:
    figures, errors = {}, {}
    for baseline in rule_based_agents(game):
        played = play_against(game, agent, baseline, seed, deals)
        for measure, results in [("win_share", played.wins), ("return", played.returns)]:
            name = f"{measure}_against_{baseline}"
            figures[name] = float(results[..., 0].mean())
            if deals >= _FEWEST_DEALS:  # The games of one deal are not independent, but deals are.
                spread = float(results[..., 0].mean(axis=1).std(ddof=1))
                errors[_ERROR_OF + name] = spread / math.sqrt(deals)
    return figures | errors


def play_against(game: Game, agent: Agent, baseline: str, seed: int, deals: int) -> Rotations:
    line_up: list[AgentSource] = [agent, *[built_in(baseline)] * (game.num_players - 1)]
    return play_rotations(game, line_up, derive_seeds(seed, Purpose.LEARNING_CURVE, deals))


def is_in_the_curve(column: str) -> bool:
    return column.startswith(_COLUMNS)


def point_in(row: Json) -> Json:
    """The steps and the evaluation of a row of a run's history, if it has one."""
    figures = {column: row[column] for column in row if is_in_the_curve(column)}
    return figures and {"steps": row["steps"], **figures}
