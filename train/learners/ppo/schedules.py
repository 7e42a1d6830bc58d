"""What changes in the course of a run. It depends only on how far the run is, so it resumes."""

from runnerup.train.learners.learner import Progress
from runnerup.train.learners.ppo.settings import PPOSettings


def learning_rate_at(settings: PPOSettings, progress: Progress) -> float:
    """It falls linearly to 0 over the warm start, and again over the rest."""
    steps, planned, taught = progress.steps, progress.planned_steps, settings.teacher_steps
    warmth = min((progress.rollouts + 1) / max(settings.warmup_rollouts, 1), 1)
    if steps < taught:
        return warmth * settings.teacher_learning_rate * (1 - steps / taught)
    return warmth * settings.learning_rate * (planned - steps) / (planned - taught)


def ent_decay_at(settings: PPOSettings, progress: Progress) -> float:
    """What `ent_coef` is multiplied by."""
    decay: float = settings.ent_decay**progress.fraction
    return decay


def magnet_rate_at(settings: PPOSettings, progress: Progress, steps: int) -> float:
    """For a rollout of so many steps. It keeps in step with the learning rate."""
    share = progress.learnt_by(progress.steps + steps) - progress.learnt_by(progress.steps)
    return min(settings.magnet_travel * share, 1)
