"""Pod Racing's road as a picture: it runs left to right, in as many rows as it needs."""

import math

from runnerup.envs.core.display.canvas import Box, Canvas, Point
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import (
    BACKGROUND,
    CELL,
    INK,
    MUTED,
    PANEL,
    SEAT_COLOURS,
    blend,
    ink_on,
)
from runnerup.envs.pod_racing.render import story
from runnerup.envs.pod_racing.table import (
    ASTEROIDS,
    BURSTSHIP,
    FLUX,
    GRID_SPACES,
    LONGEST_MOVE,
    SHIPS,
    SOLAR_SYSTEM,
    STANDS,
    Table,
)
from runnerup.envs.render import pieces

_LARGEST_SPACE = 37
_BETWEEN_ROWS = 17
_DART = [(1.3, 0), (0.25, 0.85), (-1.05, 1), (-0.75, 0), (-1.05, -1), (0.25, -0.85)]


def draw_road(canvas: Canvas, room: Box, scene: Scene) -> None:
    table: Table = scene.table
    finish = int(scene.setup.finish)
    boxes = _lay_out(room, finish + LONGEST_MOVE)
    for space, box in enumerate(boxes):
        _draw_space(canvas, box, table, space, finish)
    _draw_finish_line(canvas, boxes[finish])
    for space, box in enumerate(boxes):
        racers = story.racers_on(table, space)
        if racers:
            _underline_pack(canvas, box, table, space)
        for racer, lane in zip(racers, _lanes(box, table.terrain[space]), strict=False):
            draw_ship(canvas, lane.centre, box.width * 0.37, racer)


def draw_ship(canvas: Canvas, centre: Point, radius: float, racer: int) -> None:
    """A Burstship is a dart, and a Controlship a disc."""
    seat, ship = divmod(racer, SHIPS)
    colour, (x, y) = SEAT_COLOURS[seat], centre
    if ship != BURSTSHIP:
        pieces.token(canvas, centre, radius, colour, str(seat))
        return
    for size, fill in [(radius + 1.5, BACKGROUND), (radius, colour)]:
        canvas.polygon([(x + size * dx, y + size * dy) for dx, dy in _DART], fill)
    canvas.text(str(seat), centre, radius * 1.2, ink_on(colour), align="centre", bold=True)


def draw_pattern(canvas: Canvas, box: Box, terrain: int) -> None:
    colour, size = blend(story.TERRAIN_COLOURS[terrain], INK, 0.3), box.width
    if terrain == ASTEROIDS:
        for across, down, radius in [(0.34, 0.36, 0.16), (0.7, 0.6, 0.11), (0.36, 0.75, 0.07)]:
            canvas.disc(box.at(across, down), radius * size, colour)
    elif terrain == FLUX:
        for left in (0.26, 0.52):
            corners = [box.at(left, 0.3), box.at(left + 0.2, 0.5), box.at(left, 0.7)]
            canvas.line(corners, colour, size * 0.07)
    elif terrain == STANDS:
        for down in (0.3, 0.62):
            canvas.box(Box.around(box.at(0.5, down + 0.13), size * 0.62, size * 0.06), colour)
            for across in (0.3, 0.5, 0.7):
                canvas.disc(box.at(across, down), size * 0.07, colour)
    elif terrain == SOLAR_SYSTEM:
        canvas.disc(box.centre, size * 0.13, colour)
        canvas.disc(box.centre, size * 0.31, colour, outline=1)


def _lay_out(room: Box, num_spaces: int) -> list[Box]:
    """Each space's box, two lanes high, as large as fits."""

    def size_in(rows: int) -> float:
        width = room.width / math.ceil(num_spaces / rows)
        return min(width, (room.height / rows - _BETWEEN_ROWS) / 2, _LARGEST_SPACE)

    rows = max(range(1, 8), key=size_in)
    columns, size = math.ceil(num_spaces / rows), size_in(rows)
    width = min(room.width / columns, size * 1.2)
    road = Box.around(room.centre, columns * width, rows * (2 * size + _BETWEEN_ROWS))
    return [
        box._replace(top=box.bottom - 2 * size, height=2 * size)
        for box in road.split(columns, rows, gap=0)[:num_spaces]
    ]


def _lanes(box: Box, terrain: int) -> list[Box]:
    if terrain == SOLAR_SYSTEM:
        return [Box.around(box.centre, box.width, box.height / 2)]
    return box.split(1, 2, gap=0)


def _draw_space(canvas: Canvas, box: Box, table: Table, space: int, finish: int) -> None:
    terrain = table.terrain[space]
    is_track = GRID_SPACES <= space < finish
    colour = story.TERRAIN_COLOURS[terrain] if is_track else blend(CELL, PANEL, 0.5)
    lanes = _lanes(box, terrain)
    canvas.box((box if len(lanes) > 1 else lanes[0]).inset(1), colour, radius=3)
    for index, lane in enumerate(lanes):
        draw_pattern(canvas, lane, terrain)
        if space < GRID_SPACES and not story.is_racing(table):
            spot = str(2 * (GRID_SPACES - 1 - space) + index + 1)
            canvas.text(spot, lane.centre, lane.height * 0.42, MUTED, align="centre")
    if space % 5 == 0:
        canvas.text(str(space), (box.centre[0], box.top - 5), 9, MUTED, align="centre")


def _draw_finish_line(canvas: Canvas, first_past: Box) -> None:
    line = first_past._replace(left=first_past.left - first_past.height / 12)
    for index, square in enumerate(line._replace(width=line.height / 6).split(2, 12, gap=0)):
        canvas.box(square, INK if sum(divmod(index, 2)) % 2 else BACKGROUND)


def _underline_pack(canvas: Canvas, box: Box, table: Table, space: int) -> None:
    """One unbroken line runs under each pack."""
    left = box.left + (0 if story.racers_on(table, space - 1) else 4)
    right = box.right - (0 if story.racers_on(table, space + 1) else 4)
    canvas.box(Box(left, box.bottom + 1, right - left, 2.5), INK)
