"""The contract and leak tests that any game must pass, ours included."""

from runnerup.testing.contract import check_game

__all__ = ["check_game"]
