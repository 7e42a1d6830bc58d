"""Why First? as a picture: a lane for each figure, over a panel for each player."""

from runnerup.envs.core.display.canvas import Box, Canvas
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import CELL, INK, LINE, MUTED, NEUTRAL, PANEL, blend
from runnerup.envs.render import pieces
from runnerup.envs.why_first.render import story
from runnerup.envs.why_first.rules import HIGHEST_SPACE, LOWEST_SPACE, MAX_ROUNDS, SECOND, Table

_SPACES = range(LOWEST_SPACE, HIGHEST_SPACE + 1)
_SPACE_WIDTH = 26
_ABOVE_LANES = 44


def draw(canvas: Canvas, body: Box, scene: Scene) -> None:
    upper, lower = body.cut_off_bottom(196)
    _draw_race(canvas, pieces.panel(canvas, upper), scene)
    for figure, box in enumerate(lower.split(len(story.figures(scene)))):
        _draw_player(canvas, box, scene, figure)


def _draw_race(canvas: Canvas, inside: Box, scene: Scene) -> None:
    height, width = inside.height - _ABOVE_LANES, _SPACE_WIDTH * len(_SPACES)
    track = Box(inside.left, inside.top + _ABOVE_LANES, width, height)
    _draw_spaces(canvas, track, scene)
    plays, left = story.last_plays(scene), track.right + 10
    if plays:
        canvas.text("cards played on it", (left, track.top - 11), 11, MUTED)
    for figure, lane in enumerate(track.split(1, len(story.figures(scene)), gap=0)):
        if figure:
            canvas.box(lane._replace(top=lane.top - 1, height=2), PANEL)
        _draw_figure(canvas, lane, scene, figure)
        received = [play for play in plays if play.target == figure]
        row = Box(left, lane.centre[1] - 16, inside.right - left, 32)
        for play, box in zip(received, row.split(max(len(received), 4), gap=3), strict=False):
            pieces.card(canvas, box, f"{play.card:+d}", story.colour(scene, play.figure))


def _draw_spaces(canvas: Canvas, track: Box, scene: Scene) -> None:
    table = story.after_the_round(scene)
    second = {table.figures[f] for f in story.figures(scene) if table.figure_standings[f] == SECOND}
    for space, column in zip(_SPACES, track.split(len(_SPACES), gap=0), strict=True):
        shade = CELL if space > 0 else blend(CELL, PANEL, 0.45) if space else blend(CELL, LINE, 0.5)
        canvas.box(column.inset(1), blend(shade, INK, 0.22 * (space in second)), radius=3)
        middle = column.centre[0]
        ink = INK if space in second or not space else MUTED
        canvas.text(str(space), (middle, track.top - 11), 11, ink, align="centre")
        if space in second:
            is_over = table.stage < scene.table.stage
            note = f"2nd in stage {table.stage}" if is_over else "2nd"
            pieces.badge(canvas, (max(middle, track.left + 4 * len(note)), track.top - 33), note)


def _draw_figure(canvas: Canvas, lane: Box, scene: Scene, figure: int) -> None:
    def spot(table: Table) -> tuple[float, float]:
        return lane.at((table.figures[figure] - LOWEST_SPACE + 0.5) / len(_SPACES), 0.5)

    colour, end = story.colour(scene, figure), spot(story.after_the_round(scene))
    if scene.before is not None:
        trail = blend(colour, CELL, 0.25)
        canvas.line([spot(scene.before), end], trail, 5)
        canvas.disc(spot(scene.before), 5, trail)
        # Where a stage that is over left the figure. In any other round, the token covers this.
        canvas.disc(end, 11, CELL)
        canvas.disc(end, 11, colour, outline=3)
    pieces.token(canvas, spot(scene.table), 14, colour, story.label(scene, figure))


def _draw_player(canvas: Canvas, box: Box, scene: Scene, figure: int) -> None:
    table: Table = scene.table
    is_second = table.total_standings[figure] == SECOND
    if story.is_leo(scene, figure):
        inside = pieces.titled_panel(
            canvas, box, "Leo", (NEUTRAL, "L"), is_second and scene.state.done
        )
    else:
        inside = pieces.seat_panel(canvas, box, scene, figure)

    left, middle = inside.left, inside.top + 18
    edge = left + canvas.text("total", (left, middle + 3), 12, MUTED) + 8
    edge += canvas.text(str(table.totals[figure]), (edge, middle), 22, bold=True, room=42)
    if is_second:
        pieces.badge(canvas, (edge + 24, middle + 1), "2nd")

    middle += 38
    for play in story.last_plays(scene):
        if play.figure == figure:
            face, colour = f"{play.card:+d}", story.colour(scene, figure)
            pieces.card(canvas, Box(left, middle - 16, 30, 32), face, colour)
            canvas.text("on", (left + 38, middle), 12, MUTED)
            target = story.colour(scene, play.target), story.label(scene, play.target)
            pieces.token(canvas, (left + 72, middle), 11, *target)

    width = min(inside.width, 210)
    height = width / MAX_ROUNDS * 1.1 + 10
    row = Box(left, inside.bottom - height, width, height)
    pieces.hand(canvas, row, story.cards_of(scene, figure), MAX_ROUNDS)
