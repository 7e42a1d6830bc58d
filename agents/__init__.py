"""The agents, which `runnerup.make_agent` makes, and exact solutions."""

from runnerup.agents.match import AgentError
from runnerup.agents.search import SearchAgent
from runnerup.agents.solutions import BestResponse, Solution
from runnerup.agents.solving import best_responses, solve

__all__ = ["AgentError", "BestResponse", "SearchAgent", "Solution", "best_responses", "solve"]
