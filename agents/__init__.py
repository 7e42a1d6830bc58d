"""The agents, which `runnerup.make_agent` makes, and exact solutions."""

from runnerup.agents.search import SearchAgent
from runnerup.agents.solutions import BestResponse, Solution
from runnerup.agents.solving import best_responses, solve
from runnerup.base.faults import AgentError
from runnerup.envs.core.agent import DeclinedError

__all__ = [
    "AgentError",
    "BestResponse",
    "DeclinedError",
    "SearchAgent",
    "Solution",
    "best_responses",
    "solve",
]
