"""The kinds of policy that can be trained. Each builds, exports and sizes itself."""

from runnerup.train import extra  # noqa: F401

__all__: list[str] = []
