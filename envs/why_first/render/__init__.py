"""Why First? in words and pictures."""

__all__: list[str] = []
