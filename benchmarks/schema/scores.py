"""The figure that agents are compared by: the win share, or the return in a solo game."""

from runnerup.benchmarks.schema.games import AnyGame, about, is_solo
from runnerup.benchmarks.schema.outcome import (
    AgentResult,
    SeatResult,
)
from runnerup.benchmarks.stats.intervals import Estimate
from runnerup.envs.core.game import Game


def measure_of(game: AnyGame) -> str:
    return "mean return" if is_solo(game) else "win share"


def score_of(game: AnyGame, result: AgentResult | SeatResult) -> tuple[float, Estimate | None]:
    if is_solo(game):
        return result.mean_return, result.return_interval
    return result.win_share.mean, result.win_share


def chance_in(game: AnyGame) -> float | None:
    return None if is_solo(game) else 1 / (game.num_players + about(game).num_dummies)


def bounds_of_score(game: Game) -> tuple[float, float]:
    return (game.traits.min_return, game.traits.max_return) if is_solo(game) else (0, 1)
