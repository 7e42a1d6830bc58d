"""The names `search@AGENT` and, with a budget of rollouts, `search-2000@AGENT`."""

import functools
import re
from typing import NamedTuple

from runnerup.agents.naming.spec import AgentSpec, Kind
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.search.over_policy import PolicySearch
from runnerup.agents.search.settings import MOST_ROLLOUTS
from runnerup.base import checks
from runnerup.envs.core.game import Game

_NAME = re.compile(r"search(?:-(\d{1,18}))?@(.*)", re.IGNORECASE | re.DOTALL)


class SearchName(NamedTuple):
    policy: str
    rollouts: int | None


def split_search(name: str) -> SearchName | None:
    if not (found := _NAME.fullmatch(name)):
        return None
    if _NAME.fullmatch(found[2]):
        raise ValueError(f"search@ needs a trained policy, and {checks.shown(found[2])} is none")
    return SearchName(found[2], int(found[1]) if found[1] else None)


def search_over(
    policy: AgentSpec, rollouts: int | None = None, rivals: AgentSpec | None = None
) -> AgentSpec:
    budget = (
        {}
        if rollouts is None
        else {"rollouts": checks.integer("rollouts", rollouts, 1, MOST_ROLLOUTS)}
    )
    prefix = "search@" if rollouts is None else f"search-{rollouts}@"
    identity = prefix + policy.identity + (f" against {rivals.identity}" if rivals else "")
    make = functools.partial(_search, policy, rivals, budget)
    return AgentSpec(
        Kind.SEARCH, prefix + policy.name, prefix + policy.name, make, identity, policy
    )


def _search(
    policy: AgentSpec, rivals: AgentSpec | None, settings: dict[str, int], game: Game
) -> PolicySearch:
    if not isinstance(agent := policy(game), NetworkAgent):
        raise ValueError(f"search@ needs a trained policy, and {policy.name} is none")
    return PolicySearch(game, agent, rivals=rivals.own_agent(game) if rivals else None, **settings)
