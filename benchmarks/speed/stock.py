"""A stock MaskablePPO on one PettingZoo environment, as the yardstick of our trainer's speed."""

import random
from typing import Any

import gymnasium
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from runnerup.base.arrays import Bools, Floats
from runnerup.envs.adapters import spaces
from runnerup.envs.adapters.aec import AecEnv
from runnerup.envs.core.game import Game


def stock_model(game: Game, **keywords: Any) -> MaskablePPO:
    env = _FirstSeat(AecEnv(game, illegal="raise"))
    env.reset(seed=0)
    model = MaskablePPO("MlpPolicy", env, device="cpu", **keywords)
    model.set_logger(Logger(None, []))
    return model


def learn_one_rollout(model: MaskablePPO) -> None:
    model.learn(model.n_steps, reset_num_timesteps=False)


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
