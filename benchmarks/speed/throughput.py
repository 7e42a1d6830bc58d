"""Training's steps a second: ours, and a stock MaskablePPO's on one PettingZoo environment."""

import dataclasses
import time
from typing import Any

import torch

from runnerup.benchmarks.speed.stock import learn_one_rollout, stock_model
from runnerup.envs.catalogue import make_game
from runnerup.envs.core.game import Game
from runnerup.train.recipes import settings_for
from runnerup.train.runs.experiments import new_experiment
from runnerup.train.runs.trainer import Trainer
from runnerup.train.seeding import seeded

_SETTINGS = {"evaluations": 0, "steps": 10**12}


@dataclasses.dataclass(frozen=True)
class Throughput:
    name: str
    rate: float
    environment_share: float
    stock: float


def measure_training(game: Game, seconds: float) -> Throughput:
    """On one core. A game with nothing to decide is measured in its variant that has."""
    variant = game.traits.options_for_decisions
    game = make_game(game.id, **{**game.options, **variant})
    name = " ".join([game.name, *variant])
    return Throughput(name, *_our_throughput(game, seconds), _stock_throughput(game, seconds))


def _our_throughput(game: Game, seconds: float) -> tuple[float, float]:
    """The default recipe's steps a second, and the share of the time that the games take."""
    trainer = Trainer(new_experiment(game, None, _SETTINGS))
    warmed_up = trainer.advance()["steps"]
    rows = [trainer.advance()]
    while (elapsed := sum(row["seconds"] for row in rows)) < seconds:
        rows.append(trainer.advance())
    playing = sum(row["environment_seconds"] for row in rows)
    return (trainer.steps_done - warmed_up) / elapsed, playing / elapsed


def _stock_throughput(game: Game, seconds: float) -> float:
    """With a flat network of the same layers, and the same epochs and minibatch size."""
    settings: Any = settings_for(game, _SETTINGS)
    with seeded(0, settings.threads):
        layers = {"net_arch": [*settings.hidden_layers], "activation_fn": torch.nn.ReLU}
        model = stock_model(
            game, policy_kwargs=layers, batch_size=settings.batch_size, n_epochs=settings.n_epochs
        )
        start = time.perf_counter()
        while True:
            learn_one_rollout(model)
            if (elapsed := time.perf_counter() - start) >= seconds:
                return model.num_timesteps / elapsed
