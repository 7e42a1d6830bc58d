"""Whether the agent that a run exports is the policy that it trains."""

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from scipy.special import log_softmax

from runnerup.train.policies.architecture import Architecture
from runnerup.train.policies.modules import copy_of

_GAMES, _STEPS = 8, 4
_TOLERANCE = 0.01


@torch.no_grad()
def check_export(architecture: Architecture, module: MaskableActorCriticPolicy) -> None:
    """On a copy with noisy weights, since an untrained policy is uniform whatever its layers."""
    game, probe = architecture.game, copy_of(module).cpu()
    probe.set_training_mode(False)
    for parameter in probe.parameters():
        if parameter.is_floating_point():
            parameter.add_(
                torch.randn_like(parameter) / max(parameter.shape[1:].numel(), 16) ** 0.5
            )
    batch, seen, allowed = game.new_batch(_GAMES, seed=0), [], []
    for _ in range(_STEPS):
        seen.append(batch.observations[batch.to_act])
        allowed.append(batch.masks[batch.to_act])
        batch.step(batch.random_actions())
    observations, masks = np.concatenate(seen), np.concatenate(allowed)

    actions, _, played = probe(torch.tensor(observations), action_masks=masks)
    chosen = np.arange(len(masks)), actions.numpy().reshape(-1)
    if not masks[chosen].all():
        raise ValueError(f"the policy {architecture.policy} plays actions that its masks forbid")
    trained = probe.evaluate_actions(torch.tensor(observations), actions, torch.tensor(masks))[1]
    logits = architecture.export(probe).logits(game, observations, masks)
    exported = log_softmax(np.where(masks, logits, -np.inf), axis=1)[chosen]
    for method, log_probs in [("forward", played), ("evaluate_actions", trained)]:
        if not np.allclose(log_probs.reshape(-1), exported, _TOLERANCE, _TOLERANCE):
            raise ValueError(
                f"the policy {architecture.policy} would not be exported as it is trained: its "
                f"{method} differs from get_distribution in a new one with the same state_dict"
            )
