"""The baselines of First to Reverse."""

__all__: list[str] = []
