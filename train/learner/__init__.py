"""Collecting games against a league, and learning from them."""

__all__: list[str] = []
