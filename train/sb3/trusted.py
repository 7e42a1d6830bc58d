"""A MaskablePPO file as an agent. Loading one unpickles it, so its owner must vouch for it."""

import functools
import os
from pathlib import Path

import numpy as np
import torch
from sb3_contrib import MaskablePPO

from runnerup.agents.policies.weights_file import is_sb3_file
from runnerup.base.arrays import Floats, Ints
from runnerup.base.paths import PathName, checked_path
from runnerup.envs.core.agent import certainly
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View


class TrustedModel:
    """Names the agent in a file that `MaskablePPO.save` wrote. It plays its favourite action.

    Whatever code the file holds will run. Never pass a file from someone whom you don't trust.
    Only its sizes are checked against the game, and it gets plain observations.
    """

    def __init__(self, path: PathName) -> None:
        self._file = checked_path("path", path).absolute()
        self.__name__ = os.fspath(path)
        if not self._file.is_file() or not is_sb3_file(self._file):
            raise ValueError(f"{path} is not a file that MaskablePPO saved")

    def __call__(self, game: Game) -> "_ModelAgent":
        model = _load(self._file, self._file.stat().st_mtime_ns)
        sizes = model.observation_space.shape, getattr(model.action_space, "n", None)
        if sizes != ((game.observation_size,), game.num_actions):
            raise ValueError(
                f"{self.__name__} takes observations of shape {sizes[0]} and has {sizes[1]} "
                f"actions, but {game.name} has ({game.observation_size},) and {game.num_actions}"
            )
        return _ModelAgent(model)


class _ModelAgent:
    def __init__(self, model: MaskablePPO) -> None:
        self._model = model

    def act(self, view: View) -> Ints:
        answer = self._model.predict(view.observations, action_masks=view.masks, deterministic=True)
        return np.asarray(answer[0], np.int64)

    def probabilities(self, view: View) -> Floats:
        return certainly(self.act(view), view)


@functools.lru_cache(maxsize=8)  # A match makes an agent for each seat and rotation.
def _load(path: Path, _modified: int) -> MaskablePPO:
    # With its seed, loading would reseed the global generators. And we need no rollout buffer.
    unused = {"seed": None, "n_steps": 2, "n_envs": 1}
    try:
        with torch.random.fork_rng(devices=[]):
            return MaskablePPO.load(path, device="cpu", custom_objects=unused)
    except Exception as error:  # A pickle can raise anything.
        raise ValueError(f"{path} can't be loaded as a MaskablePPO model: {error}") from error
