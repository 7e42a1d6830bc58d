"""The baselines of Pod Racing."""

__all__: list[str] = []
