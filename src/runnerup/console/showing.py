"""Showing a game that others play or have played: as text, in a window, or in files."""

import dataclasses
import math
import time
from pathlib import Path

from rich.text import Text

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.writing import require_new, write_atomically
from runnerup.console.screen import Screen
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.render import require_extra
from runnerup.envs.render.pickers import squeezed
from runnerup.envs.render.text import faint, full_text

_KEYS = {"right": "next", " ": "next", "left": "back", "home": "first", "end": "last", "q": "quit"}
_SHORTEST_DELAY, _LONGEST_DELAY = 0.02, 60  # Browsers slow a GIF down that asks for less.


@dataclasses.dataclass(frozen=True)
class Outputs:
    """Where pictures are to go. It is checked when it is made, before any work is done."""

    gif: Path | None
    html: Path | None
    window: bool
    delay: float

    def __post_init__(self) -> None:
        checks.real("--delay", self.delay, 0, _LONGEST_DELAY)
        if self.wants_pictures:
            require_extra()
        if self.window:
            from runnerup.envs.render.window import has_screen

            if not has_screen():
                raise ValueError("--window needs a screen, and there is none: try --gif or --html")

    @property
    def wants_pictures(self) -> bool:
        return bool(self.gif or self.html or self.window)

    def draw(self, scenes: list[Scene], opinions: list[Json], screen: Screen) -> None:
        """`opinions` are for the viewer, from `opinions_along`."""
        # These import pygame and pillow, which the base install lacks.
        from runnerup.envs.render.animation import gif
        from runnerup.envs.render.picture import picture
        from runnerup.envs.render.viewer import viewer_page
        from runnerup.envs.render.window import Window

        seconds = max(self.delay, _SHORTEST_DELAY)
        if self.gif:
            _write(self.gif, gif(map(picture, scenes), seconds))
            screen.show(f"The animation is saved in {self.gif}")
        if self.html:
            _write(self.html, viewer_page(scenes, seconds, opinions))
            screen.show(f"The viewer is saved in {self.html}")
        if self.window:
            window = Window(scenes[0].game.title)
            for scene in scenes:
                if not window.dismissed:
                    window.show(picture(scene), seconds)
            window.linger(math.inf)


def check_new(*paths: Path | None) -> None:
    """Nothing older is replaced, and no output replaces another."""
    given = [path for path in paths if path is not None]
    for path in given:
        require_new(path)
    if len({path.resolve() for path in given}) < len(given):
        raise ValueError("each output needs a file of its own")


def print_steps(scenes: list[Scene], screen: Screen, delay: float = 0) -> None:
    """One after the other; in a terminal, with a pause after each."""
    for step, scene in enumerate(scenes):
        if step and screen.is_terminal:
            time.sleep(delay)
        screen.show(_heading(step, scenes), full_text(scene), "")


def step_through(scenes: list[Scene], screen: Screen) -> None:
    """One step on the screen at a time, until the reader quits."""
    step, last = 0, len(scenes) - 1
    keys = [
        faint("Arrows: back and next.  Home and End.  A number and Enter: that step.  q: quit.")
    ]

    def respond(typed: str) -> int:
        wanted = squeezed(typed) or "next"
        if wanted == "quit":
            raise EOFError
        named = {"next": min(step + 1, last), "back": max(step - 1, 0), "first": 0, "last": last}
        numbered = {str(number): number for number in range(last + 1)}
        if wanted not in (steps := named | numbered):
            raise ValueError(f"There are steps 0 to {last}.")
        return steps[wanted]

    while True:
        screen.clear()
        screen.show(_heading(step, scenes), full_text(scenes[step]), "")
        try:
            step = screen.ask(lambda: keys, respond, _KEYS)
        except EOFError:
            return


def _heading(step: int, scenes: list[Scene]) -> Text:
    return Text(f"Step {step} of {len(scenes) - 1}, {scenes[step].viewpoint}", "underline")


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
