"""What is to be shown: a moment of a game, what led to it, and who is looking."""

import dataclasses
import importlib
from collections.abc import Sequence
from typing import Any

from runnerup.base import checks
from runnerup.base.text import printable
from runnerup.envs.core import raw
from runnerup.envs.core.game import Game
from runnerup.envs.core.records import Record, default_players
from runnerup.envs.core.state import State

LONGEST_LABEL = 14
_PLAIN = "runnerup.envs.render.plain"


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

    @property
    def setup(self) -> Any:
        """The game's setup record."""
        return raw.setups(self.game)[0]

    @property
    def table(self) -> Any:
        """The state's record, secrets included."""
        return raw.tables(self.state)[0]

    @property
    def before(self) -> Any:
        """The table before the last step; None if that isn't known."""
        return raw.tables(self.states[-2])[0] if len(self.states) > 1 else None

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
        """From the first of the game's `display` modules that has it, else the plain one."""
        modules = map(importlib.import_module, [*self.game.display, _PLAIN])
        return next(getattr(module, name) for module in modules if hasattr(module, name))

    def status(self) -> str:
        """Where the game stands, or how it ended, in one line."""
        return str(self.part("outcome" if self.state.done else "status")(self))

    def events(self) -> list[str]:
        """What happened in the last step, a sentence a line."""
        return [] if self.before is None else list(self.part("events")(self))


def scene_of(source: State | Record, seat: int | None = None, step: int | None = None) -> Scene:
    if isinstance(source, Record):
        states, players = raw.states(source)[: raw.checked_step(source, step) + 1], source.players
    elif not isinstance(source, State):
        raise ValueError(f"only a state or a record can be shown, not {checks.shown(source)}")
    elif step is not None:
        raise ValueError("a state has no earlier steps: step goes with a record")
    else:
        states, players = [source], default_players(source.game)
    return Scene(states, players, None if seat is None else raw.checked_seat(source.game, seat))


def scenes_of(record: Record, seat: int | None = None) -> list[Scene]:
    """The deal, and the game after each step."""
    return [scene_of(record, seat, step) for step in range(record.num_steps + 1)]
