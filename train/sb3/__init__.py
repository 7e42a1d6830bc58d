"""For those who drive Stable-Baselines3 themselves."""

__all__: list[str] = []
