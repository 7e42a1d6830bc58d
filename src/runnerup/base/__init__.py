"""Plumbing that knows nothing of games: checks on input, and reading and writing files."""

__all__: list[str] = []
