"""Games in a terminal: what `play`, `replay` and `watch` are made of."""

__all__: list[str] = []
