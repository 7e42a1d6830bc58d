"""Our networks as Stable-Baselines3 policies. Saved models name these by their paths."""

from runnerup.train import extra  # noqa: F401

__all__: list[str] = []
