"""Independent jobs: where they run, and where what they finish is kept."""

__all__: list[str] = []
