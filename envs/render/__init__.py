"""Games as coloured text and as pictures. A game's own part is its `Display`.

Nothing here imports rich or pygame until something is drawn.
"""

import importlib
import os

from runnerup.envs.core.display.style import Image
from runnerup.envs.core.records import Record
from runnerup.envs.core.state import State
from runnerup.envs.render.scene import scene_of

__all__ = ["render_image", "render_text"]


def render_text(source: State | Record, seat: int | None = None, step: int | None = None) -> str:
    """The game as plain text: as `seat` sees it, or with all cards shown.

    A record is shown after `step` steps, by default all, with what happened in the last of them.
    """
    from runnerup.envs.render.text import full_text

    return full_text(scene_of(source, seat, step)).plain


def render_image(source: State | Record, seat: int | None = None, step: int | None = None) -> Image:
    """As `render_text`, but a picture: [600, 960, 3] uint8. It needs the `render` extra."""
    require_extra()
    from runnerup.envs.render.picture import picture

    return picture(scene_of(source, seat, step))


def require_extra() -> None:
    """Import what draws, or say how to install it."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        for module in ("pygame", "PIL"):
            importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"pictures need the render extra ({error.name} is missing): "
            "run pip install '.[render]' in a clone of runnerup",
            name=error.name,
        ) from error
