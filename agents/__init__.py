"""The agents, and the loop in which they play each other. `runnerup.make_agent` makes them."""

__all__: list[str] = []
