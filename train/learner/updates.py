"""Learning from the model's rollout buffer: by its own `train`, or by imitating a teacher."""

import numbers
import re

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import update_learning_rate

from runnerup.train.learner.divergence import check_losses
from runnerup.train.learner.evaluation import is_in_the_curve

COLUMN = re.compile(r"[ -~]+")
LARGEST_FIGURE = float(np.finfo(np.float32).max)  # TensorBoard keeps no more.
_LOSSES = {"loss", "policy_gradient_loss", "value_loss", "entropy_loss"}
_UNLOGGED = {"loss", "explained_variance", "n_updates", "clip_range", "clip_range_vf"}


def ppo_update(model: MaskablePPO, learning_rate: float, ent_decay: float) -> dict[str, float]:
    """Returns the finite numbers that `train` recorded with its logger."""
    model.lr_schedule = lambda _: learning_rate
    # A subclass's `train` may forget these two.
    update_learning_rate(model.policy.optimizer, learning_rate)
    model.policy.set_training_mode(True)
    model.set_logger(Logger(None, []))
    undecayed = model.ent_coef
    model.ent_coef = decayed = undecayed * ent_decay
    model.train()
    # A subclass may have a schedule of its own, which ours must not undo.
    model.ent_coef = undecayed if model.ent_coef is decayed else model.ent_coef / ent_decay
    figures = {}
    for key, value in model.logger.name_to_value.items():
        name = key.removeprefix("train/")
        is_scalar = isinstance(value, np.ndarray | torch.Tensor) and value.shape == ()
        number = value.item() if is_scalar else value  # type: ignore[attr-defined]
        is_figure = isinstance(number, numbers.Real) and abs(float(number)) <= LARGEST_FIGURE
        if name in _LOSSES and isinstance(number, numbers.Real):
            check_losses({name: number})
        if (
            is_figure
            and name not in _UNLOGGED
            and COLUMN.fullmatch(name)
            and not is_in_the_curve(name)
        ):
            figures[name] = float(number)
    return figures


def dagger_update(model: MaskablePPO, learning_rate: float) -> dict[str, float]:
    """The learner played, so it is taught in the positions that it gets into itself."""
    policy, losses = model.policy, []
    update_learning_rate(policy.optimizer, learning_rate)
    policy.set_training_mode(True)
    for _ in range(model.n_epochs):
        for batch in model.rollout_buffer.get(model.batch_size):
            values, log_probs, _ = policy.evaluate_actions(
                batch.observations, batch.actions, batch.action_masks
            )
            value_loss = torch.nn.functional.mse_loss(values.flatten(), batch.returns)
            is_playable = ~log_probs.isneginf()  # The policy's features may not list a move.
            imitation_loss = -log_probs[is_playable].sum() / is_playable.sum().clamp(min=1)
            policy.optimizer.zero_grad()
            torch.autograd.backward(imitation_loss + model.vf_coef * value_loss)
            torch.nn.utils.clip_grad_norm_(policy.parameters(), model.max_grad_norm)
            policy.optimizer.step()
            unlisted = 1 - is_playable.float().mean()
            losses.append((imitation_loss.item(), value_loss.item(), unlisted.item()))
    names = "imitation_loss", "value_loss", "unlisted_teacher_moves"
    means = dict(zip(names, np.mean(losses, axis=0).tolist(), strict=True))
    check_losses(means)
    return means
