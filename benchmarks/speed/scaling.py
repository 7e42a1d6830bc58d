"""What a second worker adds to one run."""

import dataclasses
import statistics

from runnerup.agents.baselines import GENERAL
from runnerup.envs.core.game import Game
from runnerup.train.runs.experiments import new_experiment
from runnerup.train.runs.trainer import Trainer
from runnerup.train.workers.together import with_its_workers

SETTINGS = {"recipe": GENERAL, "games_per_rollout": 1024, "batch_size": 8192}


@dataclasses.dataclass(frozen=True)
class Scaling:
    rate: float  # Of one worker, in steps a second.
    speed_up: float  # Of two.
    serial_share: float  # The one that gives that speed-up by Amdahl's law.


def measure_scaling(game: Game, seconds: float) -> Scaling:
    """In wall time. The two runs take turns, since a machine's speed drifts."""
    given = SETTINGS | {"evaluations": 0, "steps": 10**12}
    one, two = (Trainer(new_experiment(game, None, given | {"workers": n})) for n in (1, 2))
    with with_its_workers(two):
        for trainer in (one, two):
            trainer.advance()  # It compiles whatever must be.
        rates = [(_rate_of_a_rollout(one), _rate_of_a_rollout(two))]
        while sum(row["seconds"] for row in one.history[1:]) < seconds:
            rates.append((_rate_of_a_rollout(one), _rate_of_a_rollout(two)))
    speed_up = statistics.median(together / alone for alone, together in rates)
    return Scaling(statistics.median(alone for alone, _ in rates), speed_up, 2 / speed_up - 1)


def _rate_of_a_rollout(trainer: Trainer) -> float:
    before, row = trainer.steps_done, trainer.advance()
    return float((row["steps"] - before) / row["seconds"])
