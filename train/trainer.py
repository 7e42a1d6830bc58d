"""Training a MaskablePPO agent against random players."""

import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger

from runnerup.envs.catalogue import make_game
from runnerup.envs.core import checks
from runnerup.envs.core.game import Game
from runnerup.train.config import Config, config_for
from runnerup.train.export import export_agent
from runnerup.train.run_folder import RunFolder
from runnerup.train.vec_env import make_vec_env

_MOST_STEPS = 10**12
_HIGHEST_SEED = 2**32 - 1  # Stable-Baselines3 passes it to NumPy's legacy generator.
_SECONDS_BETWEEN_SAVES = 30


def train_agent(
    game: str,
    out: str | os.PathLike[str],
    *,
    steps: int = 1_000_000,
    seed: int = 0,
    options: dict[str, Any] | None = None,
    on_progress: Callable[[int, float | None], None] | None = None,
) -> Path:
    """Train from nothing for `steps` decisions, rounded up to whole rollouts, and save in `out`.

    After each rollout, `on_progress` gets the steps so far and the latest games' mean return.
    """
    rules = make_game(game, **(options or {}))
    if reason := rules._why_nothing_to_learn():
        raise ValueError(reason)
    steps = checks.integer("steps", steps, 1, _MOST_STEPS)
    seed = checks.integer("seed", seed, 0, _HIGHEST_SEED)
    config = config_for(rules.name)
    run = RunFolder(Path(out), rules, config, steps, seed)
    model = new_model(rules, config, steps, seed)
    model.learn(steps, callback=_Recorder(model, run, on_progress))
    run.save(export_agent(model), model.num_timesteps, finished=True)
    return Path(out)


def new_model(game: Game, config: Config, steps: int, seed: int) -> MaskablePPO:
    rollout = config.n_envs * config.ppo["n_steps"]
    first_rate = config.ppo["learning_rate"]

    def learning_rate(share_left: float) -> float:
        # SB3 counts the rollout that it is about to learn from as spent, and may overshoot.
        return float(first_rate * min(max(share_left + rollout / steps, 0), 1))

    settings: dict[str, Any] = config.ppo | {"learning_rate": learning_rate}
    model = MaskablePPO(
        "MlpPolicy",
        make_vec_env(game.name, config.n_envs, seed=seed, skip_forced=True, **game.options),
        policy_kwargs={"net_arch": config.hidden_layers, "activation_fn": torch.nn.ReLU},
        seed=seed,
        device="cpu",
        **settings,
    )
    model.set_logger(Logger(None, []))  # The default one leaves a folder in the system's temp.
    return model


class _Recorder(BaseCallback):
    """Follows the learning curve, and saves now and then so that a stopped run leaves an agent."""

    def __init__(
        self,
        model: MaskablePPO,
        run: RunFolder,
        on_progress: Callable[[int, float | None], None] | None,
    ) -> None:
        super().__init__()
        self._model = model
        self._run = run
        self._on_progress = on_progress
        self._returns: list[float] = []
        self._last_save = time.monotonic()

    def _on_step(self) -> bool:
        if self.locals["dones"].any():
            infos = self.locals["infos"]
            self._returns += [info["episode"]["r"] for info in infos if "episode" in info]
        return True

    def _on_rollout_end(self) -> None:
        mean_return = statistics.fmean(self._returns) if self._returns else None
        self._run.note(self.num_timesteps, len(self._returns), mean_return)
        self._returns.clear()
        if self._on_progress:
            self._on_progress(self.num_timesteps, mean_return)
        if time.monotonic() - self._last_save > _SECONDS_BETWEEN_SAVES:
            self._run.save(export_agent(self._model), self.num_timesteps, finished=False)
            self._last_save = time.monotonic()
