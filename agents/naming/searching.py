"""The names `search@AGENT` and, with a budget of rollouts, `search-2000@AGENT`."""

import functools
from typing import NamedTuple

from runnerup.agents.naming.spec import AgentSpec, Kind
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.search.over_policy import PolicySearch
from runnerup.agents.search.settings import MOST_ROLLOUTS
from runnerup.base import checks
from runnerup.base.importing import SEARCH_PREFIX
from runnerup.envs.core.game import Game

_MOST_DIGITS = 18


class SearchName(NamedTuple):
    prefix: str
    policy: str
    rollouts: int | None


def split_search(name: str) -> SearchName | None:
    found = SEARCH_PREFIX.match(name)
    if not found or len(found[1] or "") > _MOST_DIGITS:
        return None
    policy = name[found.end() :]
    if SEARCH_PREFIX.match(policy):
        raise ValueError(f"search@ needs a trained policy, and {checks.shown(policy)} is none")
    return SearchName(found[0], policy, int(found[1]) if found[1] else None)


def search_over(
    policy: AgentSpec, rollouts: int | None = None, rivals: AgentSpec | None = None
) -> AgentSpec:
    prefix, budget = "search@", {}
    if rollouts is not None:
        budget["rollouts"] = checks.integer("rollouts", rollouts, 1, MOST_ROLLOUTS)
        prefix = f"search-{rollouts}@"
    name = prefix + policy.name
    identity = prefix + policy.identity + (f" against {rivals.identity}" if rivals else "")
    make = functools.partial(_search, policy, rivals, budget)
    return AgentSpec(Kind.SEARCH, name, name, make, identity, over=policy)


def _search(
    policy: AgentSpec, rivals: AgentSpec | None, settings: dict[str, int], game: Game
) -> PolicySearch:
    if not isinstance(agent := policy(game), NetworkAgent):
        raise ValueError(f"search@ needs a trained policy, and {policy.name} is none")
    return PolicySearch(game, agent, rivals=rivals.own_agent(game) if rivals else None, **settings)
