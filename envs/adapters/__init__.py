"""PettingZoo and Gymnasium environments for any game. They take agents, never names."""

__all__: list[str] = []
