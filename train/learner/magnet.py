"""PPO with a magnet, after magnetic mirror descent (Sokota and others, arXiv 2206.05825)."""

from typing import Any

from sb3_contrib import MaskablePPO
from torch import Tensor

from runnerup.train.policies.modules import copy_of


class MagnetPPO(MaskablePPO):
    """Its loss has a KL divergence from the policy to a slowly moving average of its weights."""

    def __init__(
        self, *args: Any, magnet_coef: float = 0, magnet_rate: float = 0, **kwargs: Any
    ) -> None:
        self.magnet_coef, self.magnet_rate = magnet_coef, magnet_rate
        super().__init__(*args, **kwargs)

    def train(self) -> None:
        if not hasattr(self, "magnet"):  # Only now has the policy the weights of `init`.
            self.magnet = copy_of(self.policy).requires_grad_(False)
        # PPO's own loss takes the regulariser for the entropy, with a coefficient of 1.
        self._ent_coef, self.ent_coef = self.ent_coef, 1.0
        vars(self.policy)["evaluate_actions"] = self._regularised
        try:
            super().train()
        finally:
            del vars(self.policy)["evaluate_actions"]
            self.ent_coef = vars(self).pop("_ent_coef")
        self.logger.name_to_value["train/regulariser_loss"] = self.logger.name_to_value.pop(
            "train/entropy_loss"
        )
        for slow, fast in zip(self.magnet.parameters(), self.policy.parameters(), strict=True):
            slow.lerp_(fast.detach(), self.magnet_rate)

    def _regularised(
        self, obs: Any, actions: Tensor, action_masks: Any
    ) -> tuple[Tensor, Tensor, Tensor]:
        own: Any = self.policy.get_distribution(obs, action_masks)
        magnet: Any = self.magnet.get_distribution(obs, action_masks)
        log_probs = own.distribution.logits
        gaps = (log_probs - magnet.distribution.logits) * action_masks
        divergence = (log_probs.exp() * gaps).sum(dim=1)
        bonus = self._ent_coef * own.entropy() - self.magnet_coef * divergence
        return self.policy.predict_values(obs), own.log_prob(actions), bonus
