"""Wrappers that put the action mask where another library looks for it. They import none."""

from runnerup.shims.libraries import for_rllib, for_tianshou, for_torchrl

__all__ = ["for_rllib", "for_tianshou", "for_torchrl"]
