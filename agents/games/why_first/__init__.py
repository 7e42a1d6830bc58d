"""The baselines of Why First?."""

__all__: list[str] = []
