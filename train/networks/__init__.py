"""Networks on torch, from observations and masks to logits and a value."""

from runnerup.train import extra  # noqa: F401

__all__: list[str] = []
