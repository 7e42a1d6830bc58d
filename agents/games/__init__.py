"""What each of our games offers to agents: its heuristic, features, recipes and solver."""

__all__: list[str] = []
