"""The default learner. Only this folder knows how Stable-Baselines3 works inside."""

__all__: list[str] = []
