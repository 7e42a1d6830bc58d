"""The agents, which `runnerup.make_agent` makes, and exact solutions."""

from runnerup.agents.exploitability import best_responses, nash_conv
from runnerup.agents.search import SearchAgent
from runnerup.agents.solutions import BestResponse, Solution
from runnerup.agents.solving import solve
from runnerup.agents.text import TextAgent
from runnerup.base.faults import AgentError
from runnerup.envs.core.agent import DeclinedError

__all__ = [
    "AgentError",
    "BestResponse",
    "DeclinedError",
    "SearchAgent",
    "Solution",
    "TextAgent",
    "best_responses",
    "nash_conv",
    "solve",
]
