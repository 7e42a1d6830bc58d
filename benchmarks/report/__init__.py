"""Results as tables and figures. `sections` decides what they say, and the rest how it looks."""

__all__: list[str] = []
