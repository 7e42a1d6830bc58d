"""The agents, which `runnerup.make_agent` makes, and the exact solver of First to Reverse."""

from runnerup.agents.games.first_to_reverse.solver import (
    BestResponse,
    Solution,
    best_responses,
    solve,
)
from runnerup.agents.match import AgentError
from runnerup.agents.search import SearchAgent

__all__ = ["AgentError", "BestResponse", "SearchAgent", "Solution", "best_responses", "solve"]
