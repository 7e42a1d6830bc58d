"""Agents whose files hold or name code, so that their owner must vouch for them."""

import io
from pathlib import Path
from typing import Any

from sb3_contrib import MaskablePPO

from runnerup.agents.naming.files import TrustedFile
from runnerup.agents.policies.agent import NetworkAgent, Policy
from runnerup.agents.policies.weights_file import (
    FILE_IN_RUN,
    agent_in,
    is_sb3_model,
    read_weights,
    weights_in,
)
from runnerup.base.current_folder import searching_the_current_folder
from runnerup.base.faults import blaming
from runnerup.base.paths import PathName, checked_path
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.game import Game
from runnerup.train.networks.catalogue import stored_policy
from runnerup.train.networks.classes import PolicyClassNetwork, TorchPolicy
from runnerup.train.networks.features import FeatureNetwork
from runnerup.train.placement_policy import PlacementPolicy
from runnerup.train.policies.features import FeaturePolicy
from runnerup.train.policies.module import ModulePolicy
from runnerup.train.seeding import undisturbed


class TrustedModel(TrustedFile):
    """Names the agent in a MaskablePPO file, or in a run whose policy is a class of its own.

    Whatever code it holds or names will run, so never pass one from someone whom you don't trust.
    A MaskablePPO file gets plain observations, and is checked only for its sizes. It samples,
    unless it was saved from a greedy run.
    """

    def __init__(self, path: PathName) -> None:
        given = checked_path("path", path).absolute()
        super().__init__(path, given / FILE_IN_RUN if given.is_dir() else given)
        if not self.file.is_file() or not (
            self.file.suffix == ".npz" or is_sb3_model(read_weights(self.file))
        ):
            raise ValueError(f"{path} is not a file that MaskablePPO saved, nor a run")

    def _load(self, content: bytes, game: Game) -> NetworkAgent:
        if is_sb3_model(content):
            return _sb3_agent(content, self.file, game)
        return weights_in(content, self.file, game, stored_policy)


def _sb3_agent(content: bytes, path: Path, game: Game) -> NetworkAgent:
    # With its seed, loading would reseed the global generators. And we need no rollout buffer.
    unused = {"seed": None, "n_steps": 2, "n_envs": 1}
    with (
        blaming(lambda: f"{path} can't be loaded as a MaskablePPO model: it"),
        searching_the_current_folder(),
        undisturbed(),
    ):
        model = MaskablePPO.load(io.BytesIO(content), device="cpu", custom_objects=unused)
    sizes = model.observation_space.shape, getattr(model.action_space, "n", None)
    if sizes != ((game.observation_size,), game.num_actions):
        raise DeclinedError(
            f"{path} takes observations of shape {sizes[0]} and has {sizes[1]} "
            f"actions, but {game.name} has ({game.observation_size},) and {game.num_actions}"
        )
    return agent_in(vars(model), _policy_of(model, game))  # `load_model` says how its run plays.


def _policy_of(model: MaskablePPO, game: Game) -> Policy:
    policy: Any = model.policy
    if type(policy) in (FeaturePolicy, PlacementPolicy):  # As a run's, to break ties as that does.
        network = FeatureNetwork(game, policy.features_name, policy.scorer, policy.critic)
        return network.agent().network
    if type(policy) is ModulePolicy:
        agent: NetworkAgent = policy.network.agent()
        return agent.network
    return TorchPolicy(PolicyClassNetwork(game, policy, model.policy_kwargs))
