"""The agents, which `runnerup.make_agent` makes, and exact solutions."""

from runnerup.agents.exploitability import best_responses, nash_conv
from runnerup.agents.search.analysis import Analysis
from runnerup.agents.search.over_heuristic import SearchAgent
from runnerup.agents.search.over_policy import PolicySearch
from runnerup.agents.search.settings import SearchSettings
from runnerup.agents.solutions import BestResponse, Solution
from runnerup.agents.solving import solve
from runnerup.agents.text import TextAgent
from runnerup.base.faults import AgentError
from runnerup.envs.core.agent import DeclinedError

__all__ = [
    "AgentError",
    "Analysis",
    "BestResponse",
    "DeclinedError",
    "PolicySearch",
    "SearchAgent",
    "SearchSettings",
    "Solution",
    "TextAgent",
    "best_responses",
    "nash_conv",
    "solve",
]
