"""Why First?, by Simon Havard."""

__all__: list[str] = []
