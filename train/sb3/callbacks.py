"""Self-play for a stock `MaskablePPO.learn`."""

import collections
import copy
import functools

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback

from runnerup.agents.naming.catalogue import Opponents, resolve
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.base import checks
from runnerup.train.networks.classes import PolicyClassNetwork, TorchPolicy
from runnerup.train.networks.modules import copy_of
from runnerup.train.play.league import PAST, SELF, League, Member, seated_members
from runnerup.train.sb3.vec_env import BatchVecEnv


class SelfPlayCallback(BaseCallback):
    """Self-play for a stock `MaskablePPO.learn` on `make_vec_env`, with or without `VecNormalize`.

    Before each rollout it draws opponents from a league, and seats them from each row's next game.
    The model learns from its own seat only.

    Args:
        opponents: as for a `League`. `self` is the model as it learns, and it samples.
        snapshots: how many `past` keeps.
        snapshot_every: the rollouts between two snapshots.

    Attributes:
        league: the `League`, once training has begun.
    """

    model: MaskablePPO

    def __init__(
        self, opponents: Opponents = (SELF, PAST), snapshots: int = 8, snapshot_every: int = 10
    ) -> None:
        super().__init__()
        self._new_league = functools.partial(League, opponents=opponents, snapshots=snapshots)
        self._snapshot_every = checks.integer("snapshot_every", snapshot_every, 1, 10**9)
        self._rollouts = 0

    def _on_training_start(self) -> None:
        env = _batch_env_of(self.model)
        if not self._rollouts:
            self.league = self._new_league(env.game)
            self._rng = np.random.default_rng(self.model.seed)
        self._playing: list[Member | None] = [None] * env.num_envs
        self._results: dict[Member | None, list[tuple[float, float]]] = collections.defaultdict(
            list
        )

    def _on_rollout_start(self) -> None:
        if self.league.has_past and self._rollouts % self._snapshot_every == 0:
            self.league.add_snapshot(_agent_of(self.model, frozen=True), self.model.num_timesteps)
        self._rollouts += 1
        self._upcoming = seat_opponents(self.model, self.league, self._rng)

    def _on_step(self) -> bool:
        for row in np.flatnonzero(self.locals["dones"]):
            info = self.locals["infos"][row]
            rivals = list(info["win_shares"])
            learners = rivals.pop(info["seat"])
            self._results[self._playing[row]].append((sum(rivals) / max(len(rivals), 1), learners))
            self._playing[row] = self._upcoming[row]
        return True

    def _on_rollout_end(self) -> None:
        for member, results in self._results.items():
            if member is not None and member.spec is not None:
                member.record(*np.mean(results, axis=0).tolist())
        self._results.clear()


def seat_opponents(model: MaskablePPO, league: League, rng: np.random.Generator) -> list[Member]:
    """Share the rows of the model's environment among the members. Returns each row's."""
    env = _batch_env_of(model)
    numbers = seated_members(league, env.num_envs, rng)[:, 0]
    for number in np.unique(numbers).tolist():
        member = league.members[number]
        spec = member.spec or resolve(_agent_of(model, frozen=False)).labelled(member.name)
        env.swap_opponents(spec, np.flatnonzero(numbers == number).tolist())
    return [league.members[number] for number in numbers]


def _agent_of(model: MaskablePPO, frozen: bool) -> NetworkAgent:
    module, normaliser = model.policy, model.get_vec_normalize_env()
    if frozen:
        module, normaliser = copy_of(module), copy.deepcopy(normaliser)
    normalise = None if normaliser is None else normaliser.normalize_obs
    network = PolicyClassNetwork(_batch_env_of(model).game, module, model.policy_kwargs)
    return NetworkAgent(TorchPolicy(network, normalise=normalise), greedy=False)


def _batch_env_of(model: MaskablePPO) -> BatchVecEnv:
    env = getattr(model.get_env(), "unwrapped", None)
    if not isinstance(model, MaskablePPO) or not isinstance(env, BatchVecEnv):
        raise ValueError("self-play needs a MaskablePPO on runnerup.train.make_vec_env")
    if model.observation_space.shape != env.observation_space.shape:
        raise ValueError("a wrapper changes the observations, so the model can't be an opponent")
    return env
