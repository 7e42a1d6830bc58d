"""A run's folder: its manifest, checkpoint and logs."""

__all__: list[str] = []
