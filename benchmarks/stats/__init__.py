"""From the outcomes of deals to estimates with intervals. Nothing here plays a game."""

__all__: list[str] = []
