"""What changes in the course of a run. It depends only on how far the run is, so it resumes."""

from runnerup.train.settings import Settings


def learning_rate_at(settings: Settings, steps: int, rollouts: int) -> float:
    """It falls linearly to 0 over the warm start, and again over the rest."""
    planned, taught = settings.planned_steps(steps), settings.teacher_steps
    warmth = min((rollouts + 1) / max(settings.warmup_rollouts, 1), 1)
    if steps < taught:
        return warmth * settings.teacher_learning_rate * (1 - steps / taught)
    return warmth * settings.learning_rate * (planned - steps) / (planned - taught)


def ent_decay_at(settings: Settings, steps: int) -> float:
    """What `ent_coef` is multiplied by."""
    decay: float = settings.ent_decay ** (steps / settings.planned_steps(steps))
    return decay
