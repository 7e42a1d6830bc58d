"""Judging a placement in Second Chance by the board that it leaves."""

__all__: list[str] = []
