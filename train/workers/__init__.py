"""Data-parallel training: several processes hold the same learner, and share its games."""

__all__: list[str] = []
