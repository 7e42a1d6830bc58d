"""What all games share: states, batches, views, layouts, random streams and compiling."""

__all__: list[str] = []
