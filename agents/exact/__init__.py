"""First to Reverse, solved exactly."""

__all__: list[str] = []
