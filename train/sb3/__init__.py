"""For those who drive Stable-Baselines3 themselves."""

from runnerup.train import extra  # noqa: F401

__all__: list[str] = []
