"""The agents in the other seats of a single-seat environment, and the rows that they play in."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import Player


@dataclasses.dataclass(frozen=True)
class Rival:
    agent: Agent
    seat: int
    sits_after_learner: bool


class LineUp:
    """Opponent i sits in seat i, or in seat i + 1 where the learner's seat comes before.

    Attributes:
        rows: those that its agents' views have, for as long as it plays; None is all.
        seated: where it plays now.
        booked: where it will play the next game.
    """

    def __init__(
        self,
        makers: Sequence[Callable[[], Agent]],
        names: Sequence[str],
        learners_seat: int | None,
        where: Bools | None = None,
    ) -> None:
        self.names = list(names)
        self.rows: Ints | None = None if where is None else np.flatnonzero(where)
        self.seated: Any = np.False_
        self.booked: Any = np.True_ if where is None else where
        self.is_seeded = False
        self._makers = list(makers)
        self._learners_seat = learners_seat
        self._rivals: list[Rival] = []

    def player(self, rival: Rival, game: Game) -> Player:
        name = self.names[rival.seat - rival.sits_after_learner]
        return Player(rival.agent, f"the opponent {name}", game.name)

    def rivals(self) -> list[Rival]:
        """They are made when they are first asked for."""
        if self._makers:
            self._rivals = [
                Rival(make_agent(), seat, after_learner)
                for index, make_agent in enumerate(self._makers)
                for seat, after_learner in ((index, False), (index + 1, True))
                if self._learners_seat is None or after_learner == (self._learners_seat <= index)
            ]
            self._makers = []  # They may not be picklable.
        return self._rivals
