"""Pod Racing, by Chargestone96."""

__all__: list[str] = []
