"""What an exact solver is, and what it returns."""

import dataclasses
from collections.abc import Sequence
from typing import Protocol

from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True)
class Solution:
    """What `solve` returns.

    Attributes:
        win_chances: each seat's win share when all play `agent`.
        agent: the strategies that were found, for any seat.
        nash_conv: what they lack of an equilibrium, if the solver has worked that out.
    """

    win_chances: list[float]
    agent: Agent
    nash_conv: float | None = None


@dataclasses.dataclass(frozen=True)
class BestResponse:
    """The best that one seat can do against the agents in the others."""

    seat: int
    win_chance: float
    gain: float  # Over that seat's chance with the given agent in it.
    agent: Agent  # For that seat only.


class Solver(Protocol):
    def solve(self, game: Game) -> Solution: ...

    def best_responses(self, game: Game, agents: Sequence[Agent] | None) -> list[BestResponse]: ...

    def agent(self, game: Game) -> Agent: ...
