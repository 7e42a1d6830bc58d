"""What is to be shown: a moment of a game, what led to it, and who is looking."""

import dataclasses
import importlib
from collections.abc import Sequence
from types import ModuleType
from typing import Any, Literal

from runnerup.base import checks
from runnerup.base.text import printable
from runnerup.envs.core.game import Game
from runnerup.envs.core.records import Record, default_players
from runnerup.envs.core.state import State

LONGEST_LABEL = 14


@dataclasses.dataclass(frozen=True)
class Scene:
    """It holds states and no actions, so a sealed move can only show where a state shows it.

    Attributes:
        states: oldest first, up to the one that is shown.
        seat: who is looking; None sees all cards.
    """

    states: Sequence[State]
    players: Sequence[str]
    seat: int | None

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def game(self) -> Game:
        return self.state.game

    @property
    def setup(self) -> Any:
        return self.game._setup

    @property
    def table(self) -> Any:
        return self.state._tables[0]

    @property
    def before(self) -> Any:
        """The table before the last step; None if that isn't known."""
        return self.states[-2]._tables[0] if len(self.states) > 1 else None

    @property
    def viewpoint(self) -> str:
        return "nothing hidden" if self.seat is None else f"seen by {self.who(self.seat)}"

    def shows_secrets_of(self, seat: int) -> bool:
        return self.seat is None or self.seat == seat

    def name(self, seat: int) -> str:
        """Short, and free of control characters. A path keeps its end, which says the most."""
        name = printable(self.players[seat])
        return name if len(name) <= LONGEST_LABEL else f"..{name[2 - LONGEST_LABEL :]}"

    def who(self, seat: int) -> str:
        """A seat in a sentence."""
        name = self.name(seat)
        return name if name == f"player_{seat}" else f"{name} ({seat})"

    def part(self, name: Literal["story", "text", "picture"]) -> ModuleType:
        """One of the game's own modules, which docs/adding-a-game.md describes."""
        return importlib.import_module(f"{self.game._rules.__package__}.render.{name}")

    def status(self) -> str:
        """Where the game stands, or how it ended, in one line."""
        story = self.part("story")
        return str(story.outcome(self) if self.state.done else story.status(self))

    def events(self) -> list[str]:
        """What happened in the last step, a sentence a line."""
        return [] if self.before is None else list(self.part("story").events(self))


def scene_of(source: State | Record, seat: int | None = None, step: int | None = None) -> Scene:
    if isinstance(source, Record):
        states, players = source._states[: source._checked_step(step) + 1], source.players
    elif not isinstance(source, State):
        raise ValueError(f"only a state or a record can be shown, not {checks.shown(source)}")
    elif step is not None:
        raise ValueError("a state has no earlier steps: step goes with a record")
    else:
        states, players = [source], default_players(source.game)
    return Scene(states, players, None if seat is None else source.game._checked_seat(seat))


def scenes_of(record: Record, seat: int | None = None) -> list[Scene]:
    """The deal, and the game after each step."""
    return [scene_of(record, seat, step) for step in range(record.num_steps + 1)]
