"""Playing a learner's games against a league. Nothing here needs torch."""

__all__: list[str] = []
