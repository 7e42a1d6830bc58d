"""What follows an environment's games, to draw them and to save them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from runnerup.base import checks
from runnerup.base.paths import PathName, checked_path
from runnerup.base.writing import unused_path
from runnerup.envs.core.display.style import STEPS_PER_SECOND
from runnerup.envs.core.game import Game
from runnerup.envs.core.records import Record
from runnerup.envs.render import render_image, render_text, require_extra

if TYPE_CHECKING:
    from runnerup.envs.render.window import Window

_MODES = ["ansi", "rgb_array", "human"]
_ALL = "all"


def render_metadata() -> dict[str, Any]:
    return {"render_modes": list(_MODES), "render_fps": STEPS_PER_SECOND}


class Spectator:
    """Keeps a record of the game in each row. Unless `is_on`, nothing need be told to it.

    Args:
        render_seat: whose view is drawn: a seat's, or "all". None is the learner's, if any.
        record: True keeps the records, and a folder also gets each game that ends.

    Attributes:
        metadata: the environment's, so that a user can change `render_fps` there.
    """

    _has_screen = True

    def __init__(
        self,
        game: Game,
        render_mode: str | None = None,
        render_seat: int | str | None = None,
        record: bool | PathName = False,
    ) -> None:
        self.mode = (
            None if render_mode is None else checks.one_of("render_mode", render_mode, _MODES)
        )
        # Stable-Baselines3 asks for "rgb_array" unbidden, so that needs the extra only to draw.
        if self.mode == "human":
            require_extra()
        if isinstance(render_seat, str):
            checks.one_of("render_seat", render_seat, [_ALL])
        elif render_seat is not None:
            checks.integer("render_seat", render_seat, 0, game.num_players - 1)
        self._folder = None if isinstance(record, bool) else checked_path("record", record)
        if self._folder is not None:
            self._folder.mkdir(parents=True, exist_ok=True)
            if not os.access(self._folder, os.W_OK):
                raise ValueError(f"{self._folder} can't be written to")

        self.is_on = self.mode is not None or record is not False
        self.metadata = render_metadata()
        self._game = game
        self._render_seat = render_seat
        self._records: dict[int, Record] = {}
        self._viewers: dict[int, int | None] = {}
        self._window: Window | None = None

    def begin(
        self, row: int, seed: int, players: Sequence[str], learner: int | None = None
    ) -> None:
        self._records[row] = Record(self._game, seed, players)
        seat = learner if self._render_seat is None else self._render_seat
        self._viewers[row] = None if isinstance(seat, str) else seat
        self._keep_window_current(row)

    def note(self, row: int, actions: Sequence[int], is_truncated: bool = False) -> None:
        record = self._records[row]
        record.step(dict(enumerate(actions)))
        if self._folder is not None and (record.done or is_truncated):
            self._folder.mkdir(parents=True, exist_ok=True)
            with unused_path(self._folder, f"{self._game.name}-{record.seed}", ".json") as path:
                record.save(path)
        self._keep_window_current(row)

    def record(self, row: int = 0) -> Record:
        if not self.is_on:
            raise ValueError("no record is kept: make the environment with record=True")
        if row not in self._records:
            raise ValueError("there is no game yet: call reset() first")
        return self._records[row].copy()

    def render(self, row: int = 0) -> Any:
        if self.mode is None:
            warnings.warn("render() draws nothing, as render_mode is None", stacklevel=3)
            return None
        if self.mode == "human":
            self._show(after_seconds=0)
            return None
        draw = render_text if self.mode == "ansi" else render_image
        return draw(self.record(row), self._viewers[row])

    def close(self) -> None:
        if self._window is not None:
            self._window.close()

    def _keep_window_current(self, row: int) -> None:
        """The one window shows the first row."""
        if self.mode == "human" and row == 0:
            self._show(after_seconds=1 / self.metadata["render_fps"])

    def _show(self, after_seconds: float) -> None:
        from runnerup.envs.render.window import Window, has_screen

        if self._window is None:
            self._window = Window(self._game.title)
            self._has_screen = has_screen()
            if not self._has_screen:
                warnings.warn(
                    "render_mode='human' shows nothing, as there is no screen: "
                    "use 'rgb_array' or 'ansi'",
                    stacklevel=2,
                )
        if not self._window.dismissed:
            self._window.show(
                render_image(self.record(), self._viewers[0]), after_seconds * self._has_screen
            )
