"""What a game's rules are written against: records, random streams, masks and compiling."""

__all__: list[str] = []
