"""First to Reverse as a picture: a winding road, over a panel with each player's dice."""

import math

from runnerup.envs.core.display.canvas import Box, Canvas, Point
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import (
    BACKGROUND,
    CELL,
    INK,
    LINE,
    MUTED,
    PANEL,
    SEAT_COLOURS,
    blend,
    ink_on,
)
from runnerup.envs.first_to_reverse.render import story
from runnerup.envs.first_to_reverse.rules import DICE, HOME, SEATS, Table
from runnerup.envs.render import pieces

_LARGEST_STEP = 84
_ROW_STEPS = 1.35  # From one row to the next, in steps along a row.
# A die's face has nine places, in reading order.
_PIPS = {
    1: [4],
    2: [2, 6],
    3: [2, 4, 6],
    4: [0, 2, 6, 8],
    5: [0, 2, 4, 6, 8],
    6: [0, 2, 3, 5, 6, 8],
}


class _Road:
    """It runs to the right in the first row, back in the second, and so on."""

    def __init__(self, room: Box, num_spaces: int) -> None:
        def step_in(rows: int) -> float:
            across = room.width / (math.ceil(num_spaces / rows) + _ROW_STEPS)
            return min(across, room.height / rows / _ROW_STEPS, _LARGEST_STEP)

        rows = max(range(1, 8), key=step_in)
        self._columns = math.ceil(num_spaces / rows)
        self.step = step_in(rows)
        self._box = Box.around(room.centre, self._columns * self.step, rows * self._row_height)

    @property
    def _row_height(self) -> float:
        return self.step * _ROW_STEPS

    def heading(self, space: int) -> int:
        """1 where the way out leads to the right, and -1 where to the left."""
        return -1 if space // self._columns % 2 else 1

    def spot(self, space: int) -> Point:
        row, column = divmod(space, self._columns)
        from_middle = (column - (self._columns - 1) / 2) * self.step * self.heading(space)
        return self._box.centre[0] + from_middle, self._box.top + (row + 0.5) * self._row_height

    def path(self, *ends: int) -> list[Point]:
        points, radius = [self.spot(min(ends))], self._row_height / 2
        for space in range(min(ends), max(ends)):
            if (space + 1) % self._columns == 0:
                (x, y), bulge = self.spot(space), radius * self.heading(space)
                for angle in (math.pi * part / 16 for part in range(1, 16)):
                    points.append((x + bulge * math.sin(angle), y + radius * (1 - math.cos(angle))))
            points.append(self.spot(space + 1))
        return points


def draw(canvas: Canvas, body: Box, scene: Scene) -> None:
    upper, lower = body.cut_off_bottom(132)
    num_spaces = story.num_spaces(scene)
    road = _Road(pieces.panel(canvas, upper), num_spaces)
    canvas.line(road.path(HOME, num_spaces - 1), CELL, road.step * 0.78)
    _draw_last_move(canvas, road, scene)
    for space in range(num_spaces):
        _draw_space(canvas, road, scene, space)
    for seat, box in enumerate(lower.split(SEATS)):
        _draw_pawn(canvas, road, scene.table, seat)
        _draw_player(canvas, pieces.seat_panel(canvas, box, scene, seat), scene, seat)
    if story.was_blocked(scene):
        x, y = road.spot(scene.table.spaces[scene.before.to_move])
        pieces.badge(canvas, (x, y + road.step * 0.31 + 12), "blocked")


def _draw_last_move(canvas: Canvas, road: _Road, scene: Scene) -> None:
    before: Table | None = scene.before
    if before is not None:
        seat = before.to_move
        ends = [before.spaces[seat], scene.table.spaces[seat]]
        if scene.table.returning and not before.returning:
            ends.append(scene.setup.turnarounds[seat])
        canvas.line(road.path(*ends), blend(SEAT_COLOURS[seat], CELL, 0.4), road.step * 0.14)


def _draw_space(canvas: Canvas, road: _Road, scene: Scene, space: int) -> None:
    table: Table = scene.table
    (x, y), step = road.spot(space), road.step
    if space == HOME:
        for index, square in enumerate(Box.around((x, y), step, step).split(6, 6, gap=0)):
            canvas.box(square, MUTED if sum(divmod(index, 6)) % 2 else BACKGROUND)
        return
    canvas.disc((x, y), step * 0.28, PANEL)
    canvas.text(str(space), (x, y), step * 0.23, MUTED, align="centre")
    if space == table.landing and not table.done:
        canvas.disc((x, y), step * 0.39, SEAT_COLOURS[table.to_move], outline=2)
    turning = [seat for seat in range(SEATS) if scene.setup.turnarounds[seat] == space]
    for index, seat in enumerate(turning):
        width = step * min(0.58, 1.5 / len(turning))
        sign = (x + (index - (len(turning) - 1) / 2) * (width + 1), y - step * 0.64)
        _draw_turnaround(canvas, Box.around(sign, width, step * 0.34), (x, y - step * 0.3), seat)


def _draw_turnaround(canvas: Canvas, box: Box, tip: Point, seat: int) -> None:
    colour = SEAT_COLOURS[seat]
    canvas.polygon([box.at(0.35, 0.95), box.at(0.65, 0.95), tip], colour)
    canvas.box(box, colour, radius=4)
    sign, size = f"\N{LEFTWARDS ARROW WITH HOOK}{seat}", box.height * 0.72
    canvas.text(
        sign, box.centre, size, ink_on(colour), align="centre", bold=True, room=box.width - 2
    )


def _draw_pawn(canvas: Canvas, road: _Road, table: Table, seat: int) -> None:
    space, colour = int(table.spaces[seat]), SEAT_COLOURS[seat]
    if space == HOME:
        corner = Box.around(road.spot(HOME), road.step, road.step).split(2, 2, gap=0)[seat]
        pieces.token(canvas, corner.centre, road.step * 0.21, colour, str(seat))
        return
    (x, y), radius = road.spot(space), road.step * 0.31
    nose = radius * road.heading(space) * (-1 if table.returning else 1)
    canvas.polygon(
        [
            (x + 1.75 * nose, y),
            (x + nose * 0.7, y - radius * 0.7),
            (x + nose * 0.7, y + radius * 0.7),
        ],
        colour,
    )
    pieces.token(canvas, (x, y), radius, colour, str(seat))


def _draw_player(canvas: Canvas, inside: Box, scene: Scene, seat: int) -> None:
    table: Table = scene.table
    left, top = inside.left, inside.top
    about = f"{story.RACER_NAMES[seat]}, turns on {scene.setup.turnarounds[seat]}"
    canvas.text(about, (left, top + 8), 12, MUTED)
    where = story.whereabouts(table, seat)
    canvas.text(where, (inside.right, top + 54), 17, align="right", bold=True, room=88)
    has_rolled = seat == table.to_move and not table.done
    pips = _split(int(table.roll), DICE[seat])
    for index, faces in enumerate(DICE[seat]):
        die = Box(left + 52 * index, top + 31, 46, 46)
        if has_rolled:
            canvas.box(die, INK, radius=9)
            for place in _PIPS[pips[index]]:
                canvas.disc(die.inset(5).split(3, 3, gap=0)[place].centre, 4, BACKGROUND)
        else:
            canvas.box(die, LINE, radius=9, outline=1.5)
            canvas.text(f"1-{faces}", die.centre, 13, MUTED, align="centre")


def _split(roll: int, dice: tuple[int, ...]) -> list[int]:
    """The game keeps only the sum of two dice, so they are drawn as evenly as they can fall."""
    first = min(roll // len(dice), dice[0])
    return [first, roll - first]
