"""An agent for each seat of a match: a new one each time, unless it says that it can be reused."""

import functools
import secrets
from collections.abc import Sequence
from typing import Any

from runnerup.agents.naming.spec import AgentSpec
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game


class Seating:
    """Keeps the reusable agents that it makes. Each worker gets one for all its jobs."""

    def __init__(self, token: str | None = None) -> None:
        self._token = token or secrets.token_hex(8)
        self._reusable: dict[tuple[str, Game, int], Agent] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_this_worker, (self._token,)

    def agents_for(self, seated: Sequence[AgentSpec], game: Game) -> list[Agent]:
        """No two seats share one."""
        agents: list[Agent] = []
        for seat, spec in enumerate(seated):
            key = spec.identity, game, seat
            if (agent := self._reusable.get(key)) is None:
                is_taken = any(spec.content is each for each in [*agents, *self._reusable.values()])
                agent = spec.own_agent(game) if is_taken else spec(game)
            if getattr(agent, "reusable", False) is True:
                self._reusable[key] = agent
            agents.append(agent)
        return agents


@functools.lru_cache(maxsize=1)
def _on_this_worker(token: str) -> Seating:
    return Seating(token)
