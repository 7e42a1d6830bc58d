"""The games, and their PettingZoo and Gymnasium adapters. `runnerup` exports the public names."""

__all__: list[str] = []
