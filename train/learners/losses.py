"""The terms that several learners' losses share."""

import torch
from torch import Tensor


def clipped_surrogate(ratios: Tensor, advantages: Tensor, clip: float) -> Tensor:
    """PPO's objective, to be maximised."""
    return torch.min(ratios * advantages, ratios.clamp(1 - clip, 1 + clip) * advantages).mean()


def kl_divergence(policy: torch.distributions.Categorical, log_other: Tensor) -> Tensor:
    """[N], KL(policy || other), for the other's log probabilities [N, A]."""
    divergences: Tensor = (policy.probs * (policy.logits - log_other)).sum(dim=1)
    return divergences
