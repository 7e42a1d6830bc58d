"""What all games share in Python: games, states, batches, views, layouts and records."""

__all__: list[str] = []
