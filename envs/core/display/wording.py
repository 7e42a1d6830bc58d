"""Small pieces of English that the games' stories share."""

from runnerup.base.text import listed


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def ordinal(place: int) -> str:
    """For places up to 20."""
    return f"{place}{({1: 'st', 2: 'nd', 3: 'rd'}).get(place, 'th')}"


def won(winners: list[str]) -> str:
    return f"{listed(winners)} {'won' if len(winners) == 1 else 'shared the win'}"
