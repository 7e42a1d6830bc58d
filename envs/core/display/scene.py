"""What is to be shown: a moment of a game, what led to it, and who is looking."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from runnerup.base.text import printable
from runnerup.envs.core.display.parts import Display, display_of

if TYPE_CHECKING:
    from runnerup.envs.core.game import Game
    from runnerup.envs.core.state import State

LONGEST_LABEL = 14


@dataclasses.dataclass(frozen=True)
class Scene:
    """What a game's display is to show. It holds no actions, so no sealed move can leak.

    Attributes:
        states: oldest first, up to the one that is shown.
        players: each seat's name.
        seat: who is looking; None sees all cards.
    """

    states: Sequence[State]
    players: Sequence[str]
    seat: int | None

    @property
    def state(self) -> State:
        """The one that is shown."""
        return self.states[-1]

    @property
    def game(self) -> Game:
        """The game that it is a state of."""
        return self.state.game

    @cached_property
    def display(self) -> Display:
        """The game's `Display`."""
        return display_of(self.game)

    @property
    def setup(self) -> Any:
        """The game's setup record."""
        return self.game._setups[0]

    @property
    def table(self) -> Any:
        """The state's record, secrets included."""
        return self.state._tables[0]

    @property
    def before(self) -> Any:
        """The table before the last step; None if that isn't known."""
        return self.states[-2]._tables[0] if len(self.states) > 1 else None

    @property
    def viewpoint(self) -> str:
        """Who is looking, in words."""
        return "nothing hidden" if self.seat is None else f"seen by {self.who(self.seat)}"

    def shows_secrets_of(self, seat: int) -> bool:
        """Ask this before you show anything that only `seat` knows."""
        return self.seat is None or self.seat == seat

    def name(self, seat: int) -> str:
        """Short, and free of control characters. A path keeps its end, which says the most."""
        name = printable(self.players[seat])
        return name if len(name) <= LONGEST_LABEL else f"..{name[2 - LONGEST_LABEL :]}"

    def who(self, seat: int) -> str:
        """A seat in a sentence."""
        name = self.name(seat)
        return name if name == f"player_{seat}" else f"{name} ({seat})"

    def part(self, name: str) -> Any:
        """The part of `display` that has this name."""
        return getattr(self.display, name.lower())

    def status(self) -> str:
        """Where the game stands, or how it ended, in one line."""
        return str((self.display.outcome if self.state.done else self.display.status)(self))

    def events(self) -> list[str]:
        """What happened in the last step, a sentence a line."""
        return [] if self.before is None else list(self.display.events(self))


def default_players(game: Game) -> list[str]:
    return [f"player_{seat}" for seat in range(game.num_players)]
