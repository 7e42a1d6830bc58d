"""Learning from the model's rollout buffer: by its own `train`, or by imitating a teacher."""

from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule, FloatSchedule, update_learning_rate

_UNLOGGED = {"loss", "explained_variance", "n_updates", "clip_range", "clip_range_vf"}


def ppo_update(model: MaskablePPO, learning_rate: float, ent_decay: float) -> dict[str, Any]:
    """Returns what `train` recorded with its logger."""
    stock = model.lr_schedule if _has_the_stock_schedule(model) else None
    if stock:
        model.lr_schedule = ours = ConstantSchedule(learning_rate)
        update_learning_rate(model.policy.optimizer, learning_rate)  # A subclass may forget to.
    model.policy.set_training_mode(True)
    model.set_logger(Logger(None, []))
    undecayed = model.ent_coef
    model.ent_coef = decayed = undecayed * ent_decay
    model.train()
    # A subclass may have schedules of its own, which ours must not undo.
    model.ent_coef = undecayed if model.ent_coef is decayed else model.ent_coef / ent_decay
    if stock and model.lr_schedule is ours:
        model.lr_schedule = stock
    figures = {key.removeprefix("train/"): each for key, each in model.logger.name_to_value.items()}
    return {
        name: figure
        for name, figure in figures.items()
        if name not in _UNLOGGED and not isinstance(figure, str)
    }


def _has_the_stock_schedule(model: MaskablePPO) -> bool:
    schedule = model.lr_schedule
    return (
        type(model)._setup_lr_schedule is MaskablePPO._setup_lr_schedule  # noqa: SLF001
        and isinstance(schedule, FloatSchedule)
        and isinstance(schedule.value_schedule, ConstantSchedule)
        and schedule.value_schedule.val == model.learning_rate
    )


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
    return dict(zip(names, np.mean(losses, axis=0).tolist(), strict=True))
