"""Second Chance, by Uwe Rosenberg."""

__all__: list[str] = []
