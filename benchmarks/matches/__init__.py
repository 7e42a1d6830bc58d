"""Matches on duplicate deals, and what they say of each agent."""

__all__: list[str] = []
