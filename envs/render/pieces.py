"""What the pictures of several games have: panels, tokens, cards and badges."""

from collections.abc import Sequence

from runnerup.envs.core.display.canvas import Box, Canvas, Point
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import (
    BACKGROUND,
    CELL,
    INK,
    LINE,
    PANEL,
    PAPER,
    SEAT_COLOURS,
    ink_on,
)

PADDING = 12
_HEADING = 40


def panel(canvas: Canvas, box: Box, highlighted: bool = False) -> Box:
    """Returns the room inside it."""
    canvas.box(box, PANEL, radius=10)
    if highlighted:
        canvas.box(box, INK, radius=10, outline=2)
    return box.inset(PADDING)


def titled_panel(
    canvas: Canvas,
    box: Box,
    title: str,
    piece: tuple[str, str] | None = None,
    highlighted: bool = False,
) -> Box:
    """`piece` is the colour and label of a token before the title. Returns the room below."""
    inside = panel(canvas, box, highlighted)
    left, middle = inside.left, box.top + 22
    if piece:
        token(canvas, (left + 11, middle), 11, *piece)
        left += 29
    canvas.text(title, (left, middle), 15, bold=True, room=inside.right - left)
    return inside._replace(top=box.top + _HEADING, height=box.height - _HEADING - PADDING)


def seat_panel(canvas: Canvas, box: Box, scene: Scene, seat: int) -> Box:
    has_won = seat in scene.state.winners
    return titled_panel(canvas, box, scene.name(seat), (SEAT_COLOURS[seat], str(seat)), has_won)


def token(canvas: Canvas, centre: Point, radius: float, colour: str, label: str) -> None:
    canvas.disc(centre, radius + 1.5, BACKGROUND)
    canvas.disc(centre, radius, colour)
    canvas.text(label, centre, radius * 1.2, ink_on(colour), align="centre", bold=True)


def card(canvas: Canvas, box: Box, face: str | None, colour: str = PAPER) -> None:
    """Face down if there is no `face`."""
    if face is None:
        canvas.box(box, LINE, radius=4)
        canvas.box(box.inset(3), CELL, radius=2)
        canvas.polygon(
            [box.at(0.5, 0.34), box.at(0.68, 0.5), box.at(0.5, 0.66), box.at(0.32, 0.5)], LINE
        )
        return
    canvas.box(box, colour, radius=4)
    face = face.replace("-", "\N{MINUS SIGN}")
    size, room = box.height * 0.52, box.width * 0.8
    canvas.text(face, box.centre, size, ink_on(colour), align="centre", bold=True, room=room)


def hand(canvas: Canvas, box: Box, faces: Sequence[str | None], slots: int) -> None:
    """Cards from the left of a row that has room for `slots` of them."""
    for face, place in zip(faces, box.split(slots, gap=3), strict=False):
        card(canvas, place, face)


def badge(canvas: Canvas, centre: Point, text: str, colour: str = INK) -> None:
    canvas.box(Box.around(centre, 7.4 * len(text) + 12, 18), colour, radius=9)
    canvas.text(text, centre, 11, ink_on(colour), align="centre", bold=True)
