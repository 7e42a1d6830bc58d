"""An agent for each seat of a match: a new one each time, unless it says that it can be reused."""

import functools
import secrets
from collections.abc import Sequence
from typing import Any

from runnerup.agents.naming.catalogue import AgentSource, agent_from, copy_of, name_of
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game

_Kept = dict[tuple[Game, int], Agent]


class Keeper:
    """Holds a source's reusable agents, by game and seat. Each worker gets one for all its jobs."""

    def __init__(self, source: AgentSource, token: str | None = None) -> None:
        self.source, self.__name__ = source, name_of(source)
        self.kept: _Kept = {} if token is None else _kept_on_this_worker(token)
        self._token = token or secrets.token_hex(8)

    def __call__(self, game: Game) -> Agent:
        return agent_from(self.source, game)

    def __reduce__(self) -> tuple[Any, ...]:
        return Keeper, (self.source, self._token)


def agents_for(seated: Sequence[AgentSource], game: Game) -> list[Agent]:
    """No two seats share one."""
    agents: list[Agent] = []
    for seat, given in enumerate(seated):
        source, kept = (given.source, given.kept) if isinstance(given, Keeper) else (given, {})
        if (game, seat) in kept:
            agents.append(kept[game, seat])
            continue
        agent = agent_from(source, game)
        is_taken = agent is source and any(agent is other for other in [*agents, *kept.values()])
        agents.append(copy_of(agent) if is_taken else agent)
        if getattr(agent, "reusable", False) is True:
            kept[game, seat] = agents[-1]
    return agents


@functools.lru_cache(maxsize=64)  # As many as one study can name.
def _kept_on_this_worker(_token: str) -> _Kept:
    return {}
