"""Trained policies on NumPy alone, and the file that holds one."""

__all__: list[str] = []
