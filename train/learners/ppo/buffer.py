"""A rollout as the buffer that `MaskablePPO.train` reads."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples

from runnerup.base.arrays import Ints
from runnerup.train.play.advantages import compute_gae
from runnerup.train.play.rollout import Rollout, count_minibatches


class DecisionBuffer(MaskableRolloutBuffer):
    """Seats decide at their own pace, so its arrays are [T, ...], and not by step and environment.

    With a teacher, its actions are the teacher's.
    """

    def __init__(self, rollout: Rollout, model: MaskablePPO, rng: np.random.Generator) -> None:
        self.buffer_size, self.n_envs, self.full, self.device = len(rollout), 1, True, model.device
        self.observations, self.action_masks = rollout.observations, rollout.masks
        taught = rollout.teacher_actions
        self.actions = rollout.actions if taught is None else taught
        self.rewards, self.episode_starts = rollout.rewards, rollout.episode_starts
        self._described = dict(rollout.extras)
        self.values, self.log_probs = map(self._described.pop, ["values", "log_probs"])
        self.advantages = compute_gae(
            self.rewards, self.values, self.episode_starts, model.gamma, model.gae_lambda
        )
        self.returns = self.values + self.advantages
        self._rollout, self._rng = rollout, rng

    def get(self, batch_size: int | None = None) -> Iterator[Any]:  # type: ignore[override]
        """Minibatches of nearly one size: a last small one would take a full, noisy step."""
        arrays = {
            "observations": self._described or self.observations,
            "actions": self.actions,
            "old_values": self.values,
            "old_log_prob": self.log_probs,
            "advantages": self.advantages,
            "returns": self.returns,
            "action_masks": self.action_masks,
        }
        # Normalising a minibatch of one would divide by a deviation that isn't a number.
        count = count_minibatches(self._rollout, batch_size or self._rollout.steps, least_rows=2)
        for rows in np.array_split(self._rng.permutation(self.buffer_size), count):
            yield MaskableRolloutBufferSamples(**self._picked(arrays, rows))

    def _picked(self, arrays: Any, rows: Ints) -> Any:
        if isinstance(arrays, dict):
            return {name: self._picked(each, rows) for name, each in arrays.items()}
        return torch.from_numpy(arrays).index_select(0, torch.from_numpy(rows)).to(self.device)
