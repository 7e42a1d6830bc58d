"""What each library expects. Each function returns the kind of environment that it is given."""

from typing import Any

import gymnasium
from pettingzoo import AECEnv, ParallelEnv

from runnerup.base import checks
from runnerup.shims.wrappers import Keys, RekeyedAec, RekeyedGym, RekeyedParallel


def for_rllib(env: object) -> Any:
    """`env`, observed as `{"observations", "action_mask"}`, for RLlib's masking module."""
    return _rekeyed(env, Keys(observation="observations", mask="action_mask"))


def for_torchrl(env: object) -> Any:
    """`env`, observed as `{"observation", "action_mask"}`, with no second mask in `info`.

    TorchRL's `PettingZooWrapper` fails at reset if the mask is in both places.
    """
    return _rekeyed(env, Keys(observation="observation", mask="action_mask"))


def for_tianshou(env: object) -> Any:
    """A Gymnasium `env`, observed as `{"obs", "mask"}`, for Tianshou's Q-learning policies."""
    if isinstance(env, AECEnv | ParallelEnv):
        raise ValueError(
            "for_tianshou takes a Gymnasium environment; "
            "Tianshou's own PettingZooEnv takes runnerup.env(...) as it is"
        )
    return _rekeyed(env, Keys(observation="obs", mask="mask"))


def _rekeyed(env: object, keys: Keys) -> object:
    if isinstance(env, AECEnv):
        return RekeyedAec(env, keys)
    if isinstance(env, ParallelEnv):
        return RekeyedParallel(env, keys)
    if isinstance(env, gymnasium.Env):
        return RekeyedGym(env, keys)
    raise ValueError(
        f"a shim takes one PettingZoo or Gymnasium environment, not {checks.shown(env)}"
    )
