"""The door through which a game says how it is shown."""

from __future__ import annotations

import dataclasses
import importlib
from collections.abc import Callable, Sequence
from types import FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from runnerup.base import checks
from runnerup.base.importing import already_imported, imported, is_import_path
from runnerup.envs.core.display import plain
from runnerup.envs.core.display.canvas import Box, Canvas
from runnerup.envs.core.spelling import refuse_misspelt

if TYPE_CHECKING:
    from runnerup.envs.core.display.scene import Scene
    from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True, kw_only=True)
class Display:
    """How a game is shown, as its attribute `display`. Each part has a plain default.

    A function must ask `scene.shows_secrets_of(seat)` before it shows anything private.

    Attributes:
        status: `(scene)` gives one line on a game in progress.
        outcome: `(scene)` gives one line on a game that is over.
        events: `(scene)` gives the last step, as a list of sentences.
        board: `(scene)` gives a list of lines of up to 80 columns, as strings or as rich's `Text`.
        rules: `(scene)` gives the rules and rewards as text, for language models.
        details: `(scene)` gives them a list of lines, with whatever the observation holds and the
            board leaves out. By default those are its fields with their meanings, so say there if
            a list starts from one's own seat.
        how_to_play: a paragraph for `runnerup play`.
        draw: `(canvas, body, scene)` draws on a `Canvas`, within the `Box` `body`.
        picker: internal; with it our own games replace the numbered menu of `runnerup play`.
    """

    status: Callable[[Scene], str] = plain.status
    outcome: Callable[[Scene], str] = plain.outcome
    events: Callable[[Scene], Sequence[str]] = plain.events
    board: Callable[[Scene], Sequence[object]] = plain.board
    rules: Callable[[Scene], str] = plain.rules
    details: Callable[[Scene], Sequence[str]] = plain.details
    how_to_play: str = plain.HOW_TO_PLAY
    draw: Callable[[Canvas, Box, Scene], None] = plain.draw
    picker: Callable[[Scene], Any] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.how_to_play, str):
            raise ValueError("a display's how_to_play must be a string")
        for name in _FUNCTIONS:
            if not callable(part := getattr(self, name)) and (name, part) != ("picker", None):
                raise ValueError(f"a display's {name} must be a function, not {checks.shown(part)}")


_FUNCTIONS = [field.name for field in dataclasses.fields(Display) if field.name != "how_to_play"]
_IN_A_MODULE = dict.fromkeys(_FUNCTIONS, FunctionType) | {"HOW_TO_PLAY": str}


def display_of(game: Game) -> Display:
    offered = game.display
    if is_import_path(offered):
        offered = already_imported(offered) or imported(f"display of {game.name}", offered)
    if isinstance(offered, list | tuple):
        return _from_modules(offered)
    if not isinstance(offered, Display):
        raise ValueError(f"{game.name}'s display is no Display: {checks.shown(offered)}")
    return offered


def _from_modules(modules: Sequence[str]) -> Display:
    """Each part comes from the first of them that has it."""
    defined: dict[str, Any] = {}
    for module in reversed(modules):
        members = vars(importlib.import_module(module)).items()
        defined |= {name: each for name, each in members if not isinstance(each, ModuleType)}
    refuse_misspelt(f"the display {list(modules)}", defined, _IN_A_MODULE)
    parts = {name.lower(): defined[name] for name in _IN_A_MODULE if name in defined}
    if modules and not parts:
        raise ValueError(f"the display {list(modules)} defines none of {', '.join(_IN_A_MODULE)}")
    return Display(**parts)
