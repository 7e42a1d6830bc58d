"""Gymnasium's single-agent interface."""

from typing import Any

import gymnasium
import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats
from runnerup.envs.adapters import spaces
from runnerup.envs.adapters.reset_options import checked_reset_options
from runnerup.envs.adapters.single_seat import SingleSeat
from runnerup.envs.core.records import Record
from runnerup.envs.core.state import State
from runnerup.envs.kernels.streams import given_or_fresh


class GymEnv(gymnasium.Env[Floats, Any]):
    """One seat of one game. A step runs on to the learner's next turn."""

    def __init__(self, learner: SingleSeat) -> None:
        self.render_mode = learner.spectator.mode
        self.metadata = learner.spectator.metadata
        self.game = learner.game
        self.observation_space = spaces.box(self.game.observation_layout)
        self.action_space = spaces.actions(self.game)
        self._learner = learner

    @property
    def game_state(self) -> State:
        """A copy of the game itself, hidden cards included."""
        return self._learner.batch.state(0)

    @property
    def game_record(self) -> Record:
        """A copy of the game's record so far, where one is kept."""
        return self._learner.spectator.record()

    @property
    def np_random_seed(self) -> int:
        """That of the first game. Gymnasium's own would draw one that is too large for `reset`."""
        if self._np_random_seed is None:
            super().reset(seed=given_or_fresh(None))
        return super().np_random_seed

    def action_masks(self) -> Bools:
        mask: Bools = self._learner.masks()[0]
        return mask

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        checked_reset_options(self.game, options)
        if seed is None and self._learner.started:
            self._learner.start_next()
        else:
            first = given_or_fresh(seed)
            super().reset(seed=first)
            self._learner.start([first], is_given=seed is not None)
        return self._learner.observations()[0], self._info(substituted=False)

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        if self._learner.batch.done[0]:
            raise ValueError("the game is over: call reset()")
        action = checks.integer("action", action, 0, self.game.num_actions - 1)
        rewards, done, substituted = self._learner.step([action])
        info = self._info(bool(substituted[0]))
        return self._learner.observations()[0], float(rewards[0]), bool(done[0]), False, info

    def render(self) -> Any:
        return self._learner.spectator.render()

    def close(self) -> None:
        self._learner.spectator.close()

    def _info(self, substituted: bool) -> dict[str, Any]:
        return {
            "action_mask": self.action_masks().astype(np.int8),
            "illegal_action": substituted,
            "seat": int(self._learner.seats[0]),
        }
