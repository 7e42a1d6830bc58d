"""Stable-Baselines3's `VecEnv`, directly on a batch."""

import inspect
import time
from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from runnerup.agents.naming.catalogue import Opponents, line_up_of
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints, Words
from runnerup.base.paths import PathName
from runnerup.envs.adapters import spaces
from runnerup.envs.adapters.reset_options import checked_reset_options
from runnerup.envs.adapters.single_seat import SingleSeat
from runnerup.envs.catalogue import game_for
from runnerup.envs.core import raw
from runnerup.envs.core.game import option_names
from runnerup.envs.kernels.streams import Purpose, derive_seeds, given_or_fresh
from runnerup.registry import single_seat


def make_vec_env(
    game: str,
    n_envs: int = 512,
    *,
    opponents: Opponents = "random",
    seed: int | None = None,
    seat: int | None = None,
    illegal: str = "raise",
    skip_forced: bool = False,
    render_mode: str | None = None,
    render_seat: int | str | None = None,
    record: bool | PathName = False,
    **options: Any,
) -> "BatchVecEnv":
    """`n_envs` games that a stock `MaskablePPO("MlpPolicy", vec)` trains on with no wrapper.

    Its `set_attr("opponents", opponents, indices)` swaps them, from each row's next game.
    """
    game_for(make_vec_env, game, options)
    learner = single_seat(
        game,
        opponents=opponents,
        seat=seat,
        illegal=illegal,
        skip_forced=skip_forced,
        render_mode=render_mode,
        render_seat=render_seat,
        record=record,
        **options,
    )
    return BatchVecEnv(learner, n_envs, seed, opponents)


class BatchVecEnv(VecEnv):
    """One seat in each of many games. Every array that it returns is the caller's to keep."""

    def __init__(
        self, learner: SingleSeat, n_envs: int, seed: int | None, opponents: Opponents
    ) -> None:
        self.game = learner.game
        self.render_mode = learner.spectator.mode
        self._learner = learner
        self.num_envs = raw.checked_batch_size(self.game, n_envs, "n_envs (the batch size)")
        super().__init__(
            self.num_envs, spaces.box(self.game.observation_layout), spaces.actions(self.game)
        )
        self.metadata = learner.spectator.metadata
        self._opponents = [opponents] * self.num_envs
        self._start_time = time.monotonic()
        self._next_seeds: Words | None = None
        if seed is not None:
            self.seed(seed)

    def seed(self, seed: int | None = None) -> Sequence[int]:
        """Takes effect at the next reset. Rows get hashes of `seed`, not SB3's `seed + row`."""
        row_seeds = derive_seeds(given_or_fresh(seed), Purpose.ROW, self.num_envs)
        self._next_seeds = row_seeds
        return [int(row_seed) for row_seed in row_seeds]

    def set_options(self, options: list[dict[str, Any]] | dict[str, Any] | None = None) -> None:
        for each in options if isinstance(options, list) else [options]:
            checked_reset_options(self.game, each)

    def action_masks(self) -> Bools:
        return self._learner.masks()

    def reset(self) -> Floats:
        if self._next_seeds is not None:
            self._learner.start(self._next_seeds, is_given=True)
        elif self._learner.started:
            self._learner.start_next()
        else:
            self._learner.start(self.seed(), is_given=False)
        self._next_seeds = None
        self.reset_infos = self._infos(np.zeros(self.num_envs, np.bool_))
        self._returns = np.zeros(self.num_envs)
        self._lengths = np.zeros(self.num_envs, np.int64)
        return self._learner.observations()

    def step_async(self, actions: Ints) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        rewards, done, substituted = self._learner.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        infos = self._infos(substituted)
        if done.any():
            self._close_episodes(done, infos)
        return self._learner.observations(), rewards.astype(np.float32), done, infos

    def get_images(self) -> list[Any]:
        has_pictures, rows = self.render_mode == "rgb_array", range(self.num_envs)
        return [self._learner.spectator.render(row) if has_pictures else None for row in rows]

    def render(self, mode: str | None = None) -> Any:
        """The rows' pictures as one, or their texts as one. The window shows the first row."""
        if self.render_mode in (None, "rgb_array") or mode not in (None, self.render_mode):
            return super().render(mode)
        if self.render_mode == "human":
            return self._learner.spectator.render()
        return "\n\n".join(map(self._learner.spectator.render, range(self.num_envs)))

    def close(self) -> None:
        self._learner.spectator.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        rows = self._get_indices(indices)
        if attr_name == "action_masks":
            return [lambda row=row: self.action_masks()[row] for row in rows]
        if attr_name == "opponents":
            return [self._opponents[row] for row in rows]
        return [getattr(self, attr_name) for _ in rows]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        if attr_name == "opponents":
            for make_agent in line_up_of(value, self.game)[0]:
                make_agent()  # A bad name should fail now.
            self.swap_opponents(value, self._get_indices(indices))
            return
        if attr_name in {*inspect.signature(make_vec_env).parameters, *option_names(self.game)}:
            raise ValueError(f"{attr_name} can't be changed: give it to make_vec_env")
        if indices is not None:
            raise ValueError(
                f"all rows share one environment, so {attr_name} can't be set for some"
            )
        setattr(self, attr_name, value)

    def swap_opponents(self, opponents: Opponents, rows: Iterable[int]) -> None:
        """Their agents are made only when they first play."""
        where = np.zeros(self.num_envs, np.bool_)
        for row in rows:
            where[checks.integer("an index", row, -self.num_envs, self.num_envs - 1)] = True
        self._learner.swap_opponents(*line_up_of(opponents, self.game), where)
        for row in np.flatnonzero(where).tolist():
            self._opponents[row] = opponents

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name != "action_masks":
            raise AttributeError(f"the rows of a batch have no method {method_name!r}")
        masks = self.action_masks()
        return [masks[row] for row in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: Any = None
    ) -> list[bool]:
        """True for `Monitor`, whose job this class does: SB3 asks before it trusts `episode`."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def _infos(self, substituted: Bools) -> list[dict[str, Any]]:
        masks = self.action_masks().astype(np.int8)
        return [*map(_info, masks, substituted.tolist(), self._learner.seats.tolist())]

    def _close_episodes(self, done: Bools, infos: list[dict[str, Any]]) -> None:
        observations = self._learner.observations()
        win_shares = self._learner.batch.final.win_shares
        seconds = round(time.monotonic() - self._start_time, 6)
        for row in np.flatnonzero(done).tolist():
            episode = {"r": float(self._returns[row]), "l": int(self._lengths[row]), "t": seconds}
            infos[row] |= {
                "terminal_observation": observations[row].copy(),
                "TimeLimit.truncated": False,
                "episode": episode,
                "win_shares": win_shares[row],
            }
        self._returns[done] = 0
        self._lengths[done] = 0
        self._learner.start_next(done)
        masks = self.action_masks().astype(np.int8)
        for row in np.flatnonzero(done).tolist():
            seat = int(self._learner.seats[row])
            self.reset_infos[row] = _info(masks[row], False, seat)
            infos[row]["action_mask"] = masks[row]  # It goes with the observation that is returned.


def _info(mask: Ints, substituted: bool, seat: int) -> dict[str, Any]:
    return {"action_mask": mask, "illegal_action": substituted, "seat": seat}
