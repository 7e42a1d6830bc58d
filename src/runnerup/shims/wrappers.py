"""Environments whose observations hold the mask under chosen keys, and whose `info` has none."""

from dataclasses import dataclass
from typing import Any, SupportsFloat, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import RecordConstructorArgs
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.wrappers.base import BaseWrapper
from pettingzoo.utils.wrappers.base_parallel import BaseParallelWrapper

from runnerup.base import checks

_Entries: TypeAlias = dict[str, Any]
_ByAgent: TypeAlias = dict[str, _Entries]


@dataclass(frozen=True)
class Keys:
    observation: str
    mask: str

    def pair(self, observation: Any, action_mask: Any) -> _Entries:
        """Its parameters are PettingZoo's keys, so `pair(**entries)` renames those."""
        return {self.observation: observation, self.mask: action_mask}


class RekeyedAec(BaseWrapper[str, _Entries, Any]):
    def __init__(self, env: AECEnv[str, _Entries, Any], keys: Keys) -> None:
        super().__init__(env)
        self._keys = keys
        self.observation_spaces = _observation_spaces(env, keys)

    @property
    def infos(self) -> _ByAgent:  # type: ignore[override]
        return {agent: _without_mask(info) for agent, info in self.env.infos.items()}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        return self.env.agent_iter(max_iter)

    def observe(self, agent: str) -> _Entries | None:
        entries = self.env.observe(agent)
        return None if entries is None else self._keys.pair(**entries)


class RekeyedParallel(BaseParallelWrapper[str, _Entries, Any]):
    def __init__(self, env: ParallelEnv[str, _Entries, Any], keys: Keys) -> None:
        super().__init__(env)
        self._keys = keys
        self.observation_spaces = _observation_spaces(env, keys)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: _Entries | None = None
    ) -> tuple[_ByAgent, _ByAgent]:
        return self._rekeyed(*self.env.reset(seed=seed, options=options))

    def step(
        self, actions: _Entries
    ) -> tuple[_ByAgent, dict[str, float], dict[str, bool], dict[str, bool], _ByAgent]:
        observations, rewards, terminations, truncations, infos = self.env.step(actions)
        observations, infos = self._rekeyed(observations, infos)
        return observations, rewards, terminations, truncations, infos

    def _rekeyed(self, observations: _ByAgent, infos: _ByAgent) -> tuple[_ByAgent, _ByAgent]:
        return (
            {agent: self._keys.pair(**entries) for agent, entries in observations.items()},
            {agent: _without_mask(info) for agent, info in infos.items()},
        )


class RekeyedGym(gymnasium.Wrapper[_Entries, Any, Any, Any], RecordConstructorArgs):
    def __init__(self, env: gymnasium.Env[Any, Any], keys: Keys | dict[str, str]) -> None:
        RecordConstructorArgs.__init__(self, keys=keys)  # So that its spec can make it again.
        keys = Keys(**keys) if isinstance(keys, dict) else keys  # From a spec that was JSON.
        gymnasium.Wrapper.__init__(self, env)
        flat = isinstance(env.observation_space, spaces.Box)
        if not (flat and env.has_wrapper_attr("action_masks")):
            raise _not_ours(env)
        self._keys = keys
        mask = spaces.Box(0, 1, (spaces.flatdim(env.action_space),), np.int8)
        self.observation_space = spaces.Dict(keys.pair(env.observation_space, mask))

    def reset(
        self, *, seed: int | None = None, options: _Entries | None = None
    ) -> tuple[_Entries, _Entries]:
        observation, info = self.env.reset(seed=seed, options=options)
        return self._keys.pair(observation, info["action_mask"]), _without_mask(info)

    def step(self, action: Any) -> tuple[_Entries, SupportsFloat, bool, bool, _Entries]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        entries = self._keys.pair(observation, info["action_mask"])
        return entries, reward, terminated, truncated, _without_mask(info)


def _observation_spaces(
    env: AECEnv[str, Any, Any] | ParallelEnv[str, Any, Any], keys: Keys
) -> dict[str, spaces.Space[Any]]:
    rekeyed: dict[str, spaces.Space[Any]] = {}
    for agent in env.possible_agents:
        space = env.observation_space(agent)
        if not isinstance(space, spaces.Dict) or set(space) != {"observation", "action_mask"}:
            raise _not_ours(env)
        rekeyed[agent] = spaces.Dict(keys.pair(**space.spaces))
    return rekeyed


def _without_mask(info: _Entries) -> _Entries:
    return {key: value for key, value in info.items() if key != "action_mask"}


def _not_ours(env: object) -> ValueError:
    return ValueError(
        f"a shim needs the observations and masks as runnerup gives them, "
        f"which {checks.shown(str(env))} doesn't have. Is it in a shim already?"
    )
