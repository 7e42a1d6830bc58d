"""How a person chooses a move: what any picker offers, and the menu that most games use."""

import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from rich.text import Text

from runnerup.base import checks
from runnerup.envs.core.display.plain import COLUMNS
from runnerup.envs.core.display.scene import Scene

DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


class Picker(ABC):
    """One decision of the seat that is looking. It keeps a selection, which Enter plays."""

    instructions: ClassVar[str]
    # The keys that stand for typed words, beside the arrows. They act on an empty line.
    keys: ClassVar[dict[str, str]] = {}

    def __init__(self, scene: Scene, question: str) -> None:
        assert scene.seat is not None
        self.question = question
        state, seat = scene.state, scene.seat
        self.names = {each: state.action_name(seat, each) for each in state.legal_actions(seat)}

    @abstractmethod
    def lines(self) -> list[Text]:
        """The choices, with the selection marked."""

    @abstractmethod
    def select(self, action: int) -> None:
        """Make a legal action the selection."""

    @abstractmethod
    def answer(self, typed: str) -> int | None:
        """The action that this plays, or None if it only changes the selection.

        Nothing typed plays the selection. What makes no sense raises a ValueError that says why.
        """


class Menu(Picker):
    """The legal moves, numbered, with those that begin alike in a row."""

    instructions = "Type a move or its number, or choose one with the arrow keys and Enter."

    def __init__(self, scene: Scene, question: str, in_full: Callable[[str], str] = str) -> None:
        """`in_full` spells out the game's own short forms. It gets `squeezed` text."""
        super().__init__(scene, question)
        self._in_full = in_full
        self._numbers = _numbered(self.names)
        self._entries = {
            action: f"[{self._numbers[action]}] {name}" for action, name in self.names.items()
        }
        self._width = max(map(len, self._entries.values())) + 2
        per_row = COLUMNS // self._width
        groups = itertools.groupby(self.names, lambda action: self.names[action].split()[:-1])
        self._rows = [
            group[start : start + per_row]
            for group in (list(actions) for _, actions in groups)
            for start in range(0, len(group), per_row)
        ]
        # With a real choice nothing is selected at first, so that a stray Enter plays nothing.
        self._selected = next(iter(self.names)) if len(self.names) == 1 else None

    def lines(self) -> list[Text]:
        return [Text().join(map(self._entry, row)) for row in self._rows]

    def select(self, action: int) -> None:
        self._selected = action

    def answer(self, typed: str) -> int | None:
        wanted = squeezed(typed)
        if wanted in DIRECTIONS:
            self._move(*DIRECTIONS[wanted])
            return None
        if not wanted:
            if self._selected is None:
                raise ValueError(self.instructions)
            return self._selected
        for action, number in self._numbers.items():
            if wanted == str(number):
                return action
        for action, name in self.names.items():
            if self._in_full(wanted) == squeezed(name):
                return action
        close = checks.suggestion(typed, [*self.names.values(), "hint", "help", "board", "quit"])
        advice = close.capitalize() or "Type help for help."
        raise ValueError(f"{checks.shown(typed)} is not one of your moves. {advice}")

    def _entry(self, action: int) -> Text:
        entry = self._entries[action]
        shown = (f">{entry}", "reverse") if action == self._selected else (f" {entry}", "")
        return Text.assemble(shown, " " * (self._width - len(entry) - 1))

    def _move(self, down: int, across: int) -> None:
        if self._selected is None:
            self._selected = self._rows[0][0]
            return
        row = next(index for index, actions in enumerate(self._rows) if self._selected in actions)
        column = self._rows[row].index(self._selected) + across
        actions = self._rows[(row + down) % len(self._rows)]
        self._selected = actions[column % len(actions) if across else min(column, len(actions) - 1)]


def picker_of(scene: Scene) -> Picker:
    own = scene.display.picker
    return own(scene) if own else Menu(scene, "Your move.")


def squeezed(text: str) -> str:
    """In lower case, and with no spaces but those that part two numbers."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(text.lower().split()))


def _numbered(names: dict[int, str]) -> dict[int, int]:
    """From 1. But whoever types 3 means `bid 3`, so a move like that has its own number."""
    own = {
        action: int(parts[1])
        for action, name in names.items()
        if (parts := re.fullmatch(r"[a-z]+ (\d+)", name))
    }
    free = (number for number in itertools.count(0 if own else 1) if number not in own.values())
    return {action: own[action] if action in own else next(free) for action in names}
