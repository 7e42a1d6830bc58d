"""Learning from one rollout: by MaskablePPO's own update, or by imitating a teacher."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples
from stable_baselines3.common.utils import update_learning_rate

from runnerup.train.learner.rollout import Decisions


class _Buffer(MaskableRolloutBuffer):
    """What `MaskablePPO.train` reads. Seats decide at their own pace, so it is one flat list."""

    def __init__(
        self, decisions: Decisions, device: torch.device, rng: np.random.Generator
    ) -> None:
        self.values = decisions.values
        self.returns = decisions.values + decisions.advantages
        self._rng = rng
        columns = MaskableRolloutBufferSamples._fields
        arrays = {
            "observations": decisions.observations,
            "actions": decisions.actions,
            "old_values": decisions.values,
            "old_log_prob": decisions.log_probs,
            "advantages": decisions.advantages,
            "returns": self.returns,
            "action_masks": decisions.masks,
        }
        self._columns = [torch.as_tensor(arrays[name], device=device) for name in columns]

    def get(self, batch_size: int | None = None) -> Iterator[Any]:  # type: ignore[override]
        """Minibatches of nearly one size: a last small one would take a full, noisy step."""
        size = len(self.values)
        # Normalising a minibatch of one would divide by a deviation that isn't a number.
        count = max(min(round(size / (batch_size or size)), size // 2), 1)
        for rows in np.array_split(self._rng.permutation(size), count):
            index = torch.as_tensor(rows, device=self._columns[0].device)
            picked = (column.index_select(0, index) for column in self._columns)
            yield MaskableRolloutBufferSamples(*picked)


def improve(
    model: MaskablePPO, decisions: Decisions, learning_rate: float, rng: np.random.Generator
) -> dict[str, float]:
    model.lr_schedule = lambda _: learning_rate
    model.rollout_buffer = _Buffer(decisions, model.device, rng)
    model.train()
    logged = model.logger.name_to_value
    names = ["entropy_loss", "policy_gradient_loss", "value_loss", "approx_kl", "clip_fraction"]
    return {name: float(logged[f"train/{name}"]) for name in names}


def imitate(
    model: MaskablePPO, decisions: Decisions, learning_rate: float, rng: np.random.Generator
) -> dict[str, float]:
    """The learner played, so it is taught in the positions that it gets into itself."""
    policy, losses = model.policy, []
    update_learning_rate(policy.optimizer, learning_rate)
    decisions.actions = decisions.lessons
    buffer = _Buffer(decisions, model.device, rng)
    for _ in range(model.n_epochs):
        for batch in buffer.get(model.batch_size):
            values, log_probs, _ = policy.evaluate_actions(
                batch.observations, batch.actions, batch.action_masks
            )
            value_loss = torch.nn.functional.mse_loss(values.flatten(), batch.returns)
            imitation_loss = -log_probs.mean()
            policy.optimizer.zero_grad()
            torch.autograd.backward(imitation_loss + model.vf_coef * value_loss)
            torch.nn.utils.clip_grad_norm_(policy.parameters(), model.max_grad_norm)
            policy.optimizer.step()
            losses.append((imitation_loss.item(), value_loss.item()))
    return dict(
        zip(["imitation_loss", "value_loss"], np.mean(losses, axis=0).tolist(), strict=True)
    )
