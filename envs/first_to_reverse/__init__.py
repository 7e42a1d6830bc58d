"""First to Reverse, after Heiße Reifen by Wolfgang Riedesser."""

__all__: list[str] = []
