"""What an exact solver is, and what it returns."""

import dataclasses
from collections.abc import Sequence
from typing import Protocol

from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True)
class Solution:
    """An approximate Nash equilibrium, as `solve` returns it.

    Attributes:
        win_chances: each seat's win share when all play `agent`.
        agent: the strategies that were found, for any seat.
        nash_conv: their NashConv, if the solver has computed it.
    """

    win_chances: list[float]
    agent: Agent
    nash_conv: float | None = None


@dataclasses.dataclass(frozen=True)
class BestResponse:
    """One seat's exact best response to the agents in the other seats.

    Attributes:
        seat: the seat that responds.
        win_chance: its expected win share with the best response.
        gain: how much more that is than with the given agent in this seat.
        agent: the best response, which can play only this seat.
    """

    seat: int
    win_chance: float
    gain: float
    agent: Agent


class Solver(Protocol):
    def solve(self, game: Game) -> Solution: ...

    def best_responses(self, game: Game, agents: Sequence[Agent] | None) -> list[BestResponse]: ...

    def agent(self, game: Game) -> Agent: ...
