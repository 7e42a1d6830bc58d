"""The learning algorithms, and what a run asks of one."""

__all__: list[str] = []
