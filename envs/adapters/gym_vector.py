"""Gymnasium's vector interface, natively on a batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.adapters import spaces
from runnerup.envs.adapters.reset_options import checked_reset_options
from runnerup.envs.adapters.single_seat import SingleSeat
from runnerup.envs.core import raw
from runnerup.envs.kernels.streams import Purpose, derive_seeds, given_or_fresh


class GymVectorEnv(VectorEnv[Floats, Ints, Any]):
    """One seat in each of `num_envs` games, with any of Gymnasium's three ways to reset."""

    def __init__(
        self,
        learner: SingleSeat,
        num_envs: int,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self._learner = learner  # First: Gymnasium closes even one that was refused.
        self.render_mode = learner.spectator.mode
        self.game = learner.game
        self.num_envs = raw.checked_batch_size(self.game, num_envs, "num_envs (the batch size)")
        self.single_observation_space = spaces.box(self.game.observation_layout)
        self.single_action_space = spaces.actions(self.game)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        if not isinstance(autoreset_mode, AutoresetMode):
            checks.one_of("autoreset_mode", autoreset_mode, [mode.value for mode in AutoresetMode])
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = learner.spectator.metadata
        self.metadata["autoreset_mode"] = self._mode

    @property
    def np_random_seed(self) -> int | None:
        """As in the single environment."""
        if self._np_random_seed is None:
            super().reset(seed=given_or_fresh(None))
        return super().np_random_seed

    def action_masks(self) -> Bools:
        return self._learner.masks()

    def call(self, name: str) -> tuple[Any, ...]:
        """One answer a row, for code that was written for Gymnasium's own vector environments."""
        return tuple(getattr(self, checks.one_of("name", name, ["action_masks", "render"]))())

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Floats, dict[str, Any]]:
        """One seed is hashed for each row, as in a batch; a list gives each row its own."""
        reset_mask = checked_reset_options(self.game, options, ["reset_mask"]).get("reset_mask")
        if reset_mask is not None:
            if seed is not None:
                raise ValueError("a seed starts all rows anew, so it can't go with reset_mask")
            self._learner.start_next(checks.flag_array("reset_mask", reset_mask, self.num_envs))
        elif seed is None and self._learner.started:
            self._learner.start_next()
        elif checks.is_list(seed):
            seeds = checks.items("seed", seed, self.num_envs)
            self._learner.start(
                [given_or_fresh(each) for each in seeds], any(each is not None for each in seeds)
            )
        else:
            root = given_or_fresh(seed)
            super().reset(seed=root)
            self._learner.start(derive_seeds(root, Purpose.ROW, self.num_envs), seed is not None)
        return self._learner.observations(), self._info(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Ints) -> tuple[Floats, Floats, Bools, Bools, dict[str, Any]]:
        learner = self._learner
        was_done = learner.batch.done
        if self._mode is AutoresetMode.DISABLED and was_done.any():
            raise ValueError(f"the game in row {was_done.argmax()} is over: reset it first")
        rewards, done, substituted = learner.step(actions)
        done &= ~was_done

        ended = {}
        if self._mode is AutoresetMode.SAME_STEP and done.any():
            ended = self._final_info(done, substituted)
            learner.start_next(done)
        else:
            learner.start_next(was_done)
        info = self._info(substituted) | ended
        return learner.observations(), rewards, done, np.zeros_like(done), info

    def render(self) -> Any:
        """A text or a picture for each row. The window shows the first row."""
        spectator = self._learner.spectator
        if self.render_mode in (None, "human"):
            return spectator.render()
        return tuple(map(spectator.render, range(self.num_envs)))

    def close_extras(self, **kwargs: Any) -> None:
        self._learner.spectator.close()

    def _info(self, substituted: Bools, present: Bools | None = None) -> dict[str, Any]:
        """Gymnasium pairs each key with `_key`, which marks the rows that have it."""
        present = np.ones(self.num_envs, np.bool_) if present is None else present
        info = {
            "action_mask": self.action_masks().astype(np.int8),
            "illegal_action": substituted.copy(),
            "seat": self._learner.seats.copy(),
        }
        return info | {f"_{key}": present.copy() for key in info}

    def _final_info(self, done: Bools, substituted: Bools) -> dict[str, Any]:
        observations = self._learner.observations()
        final_observations = np.full(self.num_envs, None, object)
        for row in np.flatnonzero(done):
            final_observations[row] = observations[row].copy()
        return {
            "final_obs": final_observations,
            "_final_obs": done.copy(),
            "final_info": self._info(substituted, done),
            "_final_info": done.copy(),
        }
