"""The CPU time that self-play needs to draw level with the baseline `ppo`."""

import dataclasses

from runnerup.envs.core.game import Game
from runnerup.train.runs.evaluation import play_against
from runnerup.train.runs.experiments import new_experiment
from runnerup.train.runs.trainer import Trainer

RIVAL = "ppo"
_SHORTEST, _GROWTH = 250_000, 2**0.5
_DEALS = 2048


@dataclasses.dataclass(frozen=True)
class Attempt:
    """The shortest run that drew level, or else the longest that was tried."""

    recipe: str
    reached: bool
    seconds: float
    steps: int
    win_share: float


def time_to_strength(game: Game, recipe: str, cap: float) -> Attempt:
    """Whole runs, since a run's schedules depend on its length. Together they get `cap` seconds."""
    steps = _SHORTEST
    while True:
        given = {"recipe": recipe, "greedy": True, "steps": steps, "evaluations": 0}
        trainer, seconds = Trainer(new_experiment(game, None, given)), 0.0
        while not trainer.finished and seconds < cap:
            seconds += trainer.advance()["cpu_seconds"]
        share = float(play_against(game, trainer.agent(), RIVAL, 0, _DEALS).wins[..., 0].mean())
        reached, cap = share >= 1 / game.num_players, cap - seconds
        if reached or cap < _GROWTH * seconds:
            return Attempt(recipe, reached, seconds, trainer.steps_done, share)
        steps = round(steps * _GROWTH)
