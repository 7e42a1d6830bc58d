"""The agents, which `runnerup.make_agent` makes, and the exact solver of First to Reverse."""

from runnerup.agents.exact.solver import BestResponse, Solution, best_responses, solve

__all__ = ["BestResponse", "Solution", "best_responses", "solve"]
