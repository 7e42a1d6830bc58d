"""The classes of results, and the file that holds them."""

__all__: list[str] = []
