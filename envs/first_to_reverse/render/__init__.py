"""First to Reverse in words and pictures."""

__all__: list[str] = []
