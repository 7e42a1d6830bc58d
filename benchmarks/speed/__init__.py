"""How fast the games are, beside their peers."""

__all__: list[str] = []
