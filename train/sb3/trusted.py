"""Agents whose files hold or name code, so that their owner must vouch for them."""

import functools
import os
from pathlib import Path
from typing import Any

import torch
from sb3_contrib import MaskablePPO

from runnerup.agents.catalogue import TrustedFile
from runnerup.agents.policies.agent import NetworkAgent, Policy
from runnerup.agents.policies.weights_file import (
    FILE_IN_RUN,
    is_sb3_file,
    load_weights,
    plain_network,
)
from runnerup.base.arrays import Json
from runnerup.base.importing import is_import_path
from runnerup.base.paths import PathName, checked_path
from runnerup.envs.core.game import Game
from runnerup.train.policies.catalogue import architecture_for
from runnerup.train.policies.modules import TorchPolicy
from runnerup.train.settings import ARCHITECTURE, validated


class TrustedModel(TrustedFile):
    """Names the agent in a MaskablePPO file, or in a run whose policy is a class of its own.

    Whatever code it holds or names will run, so never pass one from someone whom you don't trust.
    A MaskablePPO file plays greedily, gets plain observations, and is checked only for its sizes.
    """

    def __init__(self, path: PathName) -> None:
        given = checked_path("path", path).absolute()
        self.file = given / FILE_IN_RUN if given.is_dir() else given
        self.__name__ = os.fspath(path)
        if not self.file.is_file() or not (is_sb3_file(self.file) or self.file.suffix == ".npz"):
            raise ValueError(f"{path} is not a file that MaskablePPO saved, nor a run")

    def __call__(self, game: Game) -> NetworkAgent:
        status = self.file.stat()
        loaded = _load(self.file, (status.st_ino, status.st_mtime_ns), game)
        return NetworkAgent(loaded.network, loaded.greedy)


@functools.lru_cache(maxsize=8)  # A match makes an agent for each seat and rotation.
def _load(path: Path, _edition: object, game: Game) -> NetworkAgent:
    if not is_sb3_file(path):
        return load_weights(path, game, _any_policy)
    # With its seed, loading would reseed the global generators. And we need no rollout buffer.
    unused = {"seed": None, "n_steps": 2, "n_envs": 1}
    try:
        with torch.random.fork_rng(devices=[]):
            model = MaskablePPO.load(path, device="cpu", custom_objects=unused)
    except Exception as error:  # A pickle can raise anything.
        raise ValueError(f"{path} can't be loaded as a MaskablePPO model: {error}") from error
    sizes = model.observation_space.shape, getattr(model.action_space, "n", None)
    if sizes != ((game.observation_size,), game.num_actions):
        raise ValueError(
            f"{path} takes observations of shape {sizes[0]} and has {sizes[1]} "
            f"actions, but {game.name} has ({game.observation_size},) and {game.num_actions}"
        )
    return NetworkAgent(TorchPolicy(model.policy, model.policy_kwargs), greedy=True)


def _any_policy(header: Json, arrays: dict[str, Any], game: Game) -> Policy:
    if not is_import_path(header["policy"]):
        return plain_network(header, arrays, game)
    settings = validated({name: header[name] for name in ARCHITECTURE if name in header})
    return architecture_for(game, settings).from_arrays(arrays)
