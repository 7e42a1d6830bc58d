"""PPO with a magnet, after magnetic mirror descent (Sokota and others, arXiv 2206.05825)."""

from typing import Any

import torch
from sb3_contrib import MaskablePPO
from torch import Tensor

from runnerup.train.learners.losses import clipped_surrogate, kl_divergence
from runnerup.train.networks.modules import copy_of, move_towards
from runnerup.train.policies.module import ModulePolicy


class MagnetPPO(MaskablePPO):
    """Its loss has a KL divergence from the policy to a slowly moving average of its weights."""

    def __init__(
        self, *args: Any, magnet_coef: float = 0, magnet_rate: float = 0, **kwargs: Any
    ) -> None:
        self.magnet_coef, self.magnet_rate = magnet_coef, magnet_rate
        super().__init__(*args, **kwargs)

    def train(self) -> None:
        if not hasattr(self, "magnet"):  # Only now has the policy the weights of `init`.
            self.magnet: Any = copy_of(self.policy).requires_grad_(False)
        if isinstance(self.policy, ModulePolicy):
            self.magnet.network.turn_to(self.policy.network.game)
        self.policy.set_training_mode(True)
        self._update_learning_rate(self.policy.optimizer)
        epochs = (self.rollout_buffer.get(self.batch_size) for _ in range(self.n_epochs))
        for batch in (batch for epoch in epochs for batch in epoch):
            loss, step_size = self._loss(batch)
            if self.target_kl is not None and step_size > 1.5 * self.target_kl:
                break
            self.policy.optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
            self.policy.optimizer.step()
        move_towards(self.magnet, self.policy, self.magnet_rate)

    def _loss(self, batch: Any) -> tuple[Tensor, Tensor]:
        """And the approximate KL divergence from the policy that played."""
        seen = batch.observations, batch.action_masks
        policy: Any = self.policy.get_distribution(*seen).distribution
        magnet: Any = self.magnet.get_distribution(*seen).distribution
        kl_to_magnet = kl_divergence(policy, magnet.logits).mean()

        advantages, clip = batch.advantages, self._now(self.clip_range)
        if self.normalize_advantage:
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        log_ratio = policy.log_prob(batch.actions.long().flatten()) - batch.old_log_prob
        ratio = log_ratio.exp()
        policy_loss = -clipped_surrogate(ratio, advantages, clip)

        values = self.policy.predict_values(batch.observations).flatten()
        if self.clip_range_vf is not None:
            reach = self._now(self.clip_range_vf)
            values = values.clamp(batch.old_values - reach, batch.old_values + reach)
        figures = {
            "policy_gradient_loss": policy_loss,
            "value_loss": (values - batch.returns).square().mean(),
            "entropy_loss": -policy.entropy().mean(),
            "kl_to_magnet": kl_to_magnet,
            "approx_kl": (ratio - 1 - log_ratio).mean(),
        }
        for name, figure in figures.items():
            self.logger.record_mean(f"train/{name}", figure.item())
        loss = (
            figures["policy_gradient_loss"]
            + self.vf_coef * figures["value_loss"]
            + self.ent_coef * figures["entropy_loss"]
            + self.magnet_coef * kl_to_magnet
        )
        return loss, figures["approx_kl"]

    def _now(self, schedule: Any) -> float:
        return float(schedule(self._current_progress_remaining))

    def _excluded_save_params(self) -> list[str]:
        """A saved model is loaded as a plain MaskablePPO."""
        return [*super()._excluded_save_params(), "magnet"]
