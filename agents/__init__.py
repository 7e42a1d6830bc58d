"""The agents, which `runnerup.make_agent` makes, and exact solutions."""

from runnerup.agents.exact import best_responses, solve
from runnerup.agents.match import AgentError
from runnerup.agents.search import SearchAgent
from runnerup.agents.solutions import BestResponse, Solution

__all__ = ["AgentError", "BestResponse", "SearchAgent", "Solution", "best_responses", "solve"]
