"""A run's folder: its manifest, checkpoint and logs."""

from runnerup.train import extra  # noqa: F401

__all__: list[str] = []
