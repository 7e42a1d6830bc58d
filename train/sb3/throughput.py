"""Training's steps a second: ours, and a stock MaskablePPO's on one PettingZoo environment."""

import dataclasses
import random
import time
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from runnerup.agents.policies.kinds import FLAT
from runnerup.base.arrays import Bools, Floats
from runnerup.envs.adapters import spaces
from runnerup.envs.adapters.aec import AecEnv
from runnerup.envs.catalogue import make_game
from runnerup.envs.core.game import Game
from runnerup.train.learner.seeding import seeded
from runnerup.train.learner.trainer import Experiment, Trainer
from runnerup.train.recipes import settings_for

_SETTINGS = {"threads": 1, "evaluations": 0, "steps": 10**12}
_STOCK_ROLLOUT = 2048  # SB3's default.


@dataclasses.dataclass(frozen=True)
class Throughput:
    name: str
    rate: float
    environment_share: float
    stock: float | None  # None where our policy is not a stock one.


def measure_training(game: Game, seconds: float) -> Throughput:
    """On one core. A game with nothing to decide is measured in its variant that has."""
    variant = game.traits.options_for_decisions
    game = make_game(game.id, **{**game.options, **variant})
    name = " ".join([game.name, *variant])
    is_stock = settings_for(game, {}).policy == FLAT
    ours = _our_throughput(game, seconds)
    return Throughput(name, *ours, _stock_throughput(game, seconds) if is_stock else None)


def _our_throughput(game: Game, seconds: float) -> tuple[float, float]:
    """Against random players: steps a second, and the share of the time that the games take."""
    trainer = Trainer(Experiment(game, settings_for(game, _SETTINGS)))
    warmed_up = trainer.advance()["steps"]
    rows = [trainer.advance()]
    while (elapsed := sum(row["seconds"] for row in rows)) < seconds:
        rows.append(trainer.advance())
    playing = sum(row["environment_seconds"] for row in rows)
    return (trainer.steps_done - warmed_up) / elapsed, playing / elapsed


def _stock_throughput(game: Game, seconds: float) -> float:
    """With the same network, epochs and minibatch size."""
    settings = settings_for(game, _SETTINGS)
    with seeded(0, settings.threads):
        model = MaskablePPO(
            "MlpPolicy",
            _FirstSeat(AecEnv(game, illegal="raise")),
            policy_kwargs={"net_arch": [*settings.hidden_layers], "activation_fn": torch.nn.ReLU},
            n_steps=_STOCK_ROLLOUT,
            batch_size=settings.batch_size,
            n_epochs=settings.n_epochs,
            device="cpu",
        )
        model.set_logger(Logger(None, []))
        start = time.perf_counter()
        while True:
            model.learn(_STOCK_ROLLOUT, reset_num_timesteps=False)
            if (elapsed := time.perf_counter() - start) >= seconds:
                return model.num_timesteps / elapsed


class _FirstSeat(gymnasium.Env[Floats, Any]):
    """An AEC environment's first seat against random players, as a user would wrap it."""

    def __init__(self, env: AecEnv) -> None:
        self.observation_space = spaces.box(env.game.observation_layout)
        self.action_space = spaces.actions(env.game)
        self._env = env
        self._seat = env.possible_agents[0]
        self._choose = random.Random(0).choice

    def action_masks(self) -> Bools:
        mask: Bools = self._env.infos[self._seat]["action_mask"] > 0
        return mask

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Floats, Any]:
        self._env.reset(seed=seed)
        return self._play_to_own_turn()[0], {}

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, Any]:
        self._env.step(action)
        return *self._play_to_own_turn(), False, {}

    def _play_to_own_turn(self) -> tuple[Floats, float, bool]:
        while True:
            observation, reward, terminated, _, _ = self._env.last()
            assert observation is not None
            if self._env.agent_selection == self._seat:
                return observation["observation"], reward, terminated
            self._env.step(self._choose(observation["action_mask"].nonzero()[0].tolist()))
