"""A whole game as one HTML file, which needs nothing else to be shown."""

import base64
import importlib.resources

import jinja2

from runnerup.base.arrays import Json
from runnerup.base.text import printable
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import (
    BACKGROUND,
    HEIGHT,
    INK,
    LINE,
    MUTED,
    PANEL,
    SEAT_COLOURS,
    WIDTH,
    ink_on,
)
from runnerup.envs.render.animation import png
from runnerup.envs.render.picture import picture


def viewer_page(scenes: list[Scene], seconds_each: float, opinions: list[Json]) -> bytes:
    """Each of `opinions` is an agent's for one seat, at every step."""
    source = importlib.resources.files("runnerup.envs.render").joinpath("viewer.html")
    template = jinja2.Template(
        source.read_text(encoding="utf-8"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    steps = [
        {
            "picture": base64.b64encode(png(picture(scene))).decode(),
            "status": scene.status(),
            "events": scene.events(),
        }
        for scene in scenes
    ]
    page: str = template.render(
        title=scenes[0].game.title,
        players=[printable(name) for name in scenes[0].players],
        steps=steps,
        seats=[
            each
            | {
                "name": printable(each["name"]),
                "colour": SEAT_COLOURS[each["seat"]],
                "ink": ink_on(SEAT_COLOURS[each["seat"]]),
            }
            for each in opinions
        ],
        milliseconds=round(1000 * seconds_each),
        width=WIDTH,
        height=HEIGHT,
        colours={
            "background": BACKGROUND,
            "panel": PANEL,
            "line": LINE,
            "muted": MUTED,
            "ink": INK,
        },
    )
    return page.encode()
