"""The baselines of Second Chance."""

__all__: list[str] = []
