"""Second Chance as a picture: the revealed cards, beside each player's grid or each solo sheet."""

import math
from collections.abc import Collection

from runnerup.envs.core.display.canvas import Box, Canvas
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import BACKGROUND, CELL, INK, LINE, MUTED, PAPER, blend
from runnerup.envs.core.display.wording import counted
from runnerup.envs.render import pieces
from runnerup.envs.second_chance.render import story
from runnerup.envs.second_chance.render.sheets import Sheet, sheet_of, tile_colour
from runnerup.envs.second_chance.shapes import CENTRE, LARGEST_SIDE, SIDE
from runnerup.envs.second_chance.table import NO_CARD, PLACE, Table

_CARDS_WIDTH = 148
_PANEL_WIDTH, _PANEL_HEIGHT = 36, 64  # What a panel takes around the room inside it.
_NOTES = 3.2  # The room for notes beside or under a grid, in squares.


def draw(canvas: Canvas, body: Box, scene: Scene) -> None:
    table: Table = scene.table
    _draw_revealed(canvas, pieces.panel(canvas, body._replace(width=_CARDS_WIDTH)), scene)
    room = body._replace(left=body.left + _CARDS_WIDTH + 12, width=body.width - _CARDS_WIDTH - 12)
    if not story.is_solo(scene):
        for seat, box in enumerate(_lay_out(room, scene.game.num_players)):
            inside = pieces.seat_panel(canvas, box, scene, seat)
            _draw_sheet_in_play(canvas, inside, scene, sheet_of(scene, seat))
        return
    for number, box in enumerate(_lay_out(room, scene.setup.num_sheets)):
        if number == table.sheets_done:
            inside = pieces.seat_panel(canvas, box, scene, 0)
            _draw_sheet_in_play(canvas, inside, scene, sheet_of(scene, 0))
            continue
        inside = pieces.titled_panel(canvas, box, f"sheet {number + 1}")
        grid, count, _ = _parts_of(inside)
        _draw_grid(canvas, grid, sheet_of(scene, 0, number), has_one=False)
        if number < table.sheets_done:
            _draw_count(canvas, count, table.past_empty[number])


def _lay_out(room: Box, count: int) -> list[Box]:
    def square_size(columns: int) -> float:
        width, height = room.width / columns, room.height / math.ceil(count / columns)
        return _parts_of(Box(0, 0, width - _PANEL_WIDTH, height - _PANEL_HEIGHT))[0].width

    columns = max(range(1, count + 1), key=square_size)
    return room.split(columns, math.ceil(count / columns))[:count]


def _parts_of(inside: Box) -> tuple[Box, Box, Box]:
    """Where the grid, its count and a card go: side by side or stacked, for the larger grid."""
    shorter, longer = sorted([inside.width, inside.height])
    size = min(shorter / SIDE, longer / (SIDE + _NOTES))
    side, note = size * SIDE, size * (_NOTES - 0.4)
    if inside.width >= inside.height:
        whole = Box.around(inside.centre, size * (SIDE + _NOTES), side)
        count = Box(whole.right - note, whole.top, note, note)
    else:
        whole = Box.around(inside.centre, side, size * (SIDE + _NOTES))
        count = Box(whole.left, whole.bottom - note, note, note)
    card = Box(whole.right - note, whole.bottom - note, note, note)
    return whole._replace(width=side, height=side), count, card


def _draw_revealed(canvas: Canvas, inside: Box, scene: Scene) -> None:
    table: Table = scene.table
    middle = inside.centre[0]
    canvas.text("revealed", (middle, inside.top + 10), 12, MUTED, align="centre")
    for slot, card in enumerate(table.revealed):
        box = Box(inside.left, inside.top + 30 + slot * 156, inside.width, 144)
        if card == NO_CARD:
            canvas.box(box, CELL, radius=8, outline=2)
        else:
            _draw_card(canvas, box, scene, card, is_live=table.phase == PLACE and not table.done)
    deck = Box.around((middle, inside.bottom - 82), 74, 92)
    for depth in reversed(range(min(table.deck_size, 3))):
        pieces.card(
            canvas, deck._replace(left=deck.left + 3 * depth, top=deck.top + 3 * depth), None
        )
    left = f"{counted(table.deck_size, 'card')} left"
    canvas.text(left, (middle, inside.bottom - 10), 12, MUTED, align="centre")


def _draw_card(canvas: Canvas, box: Box, scene: Scene, card: int, is_live: bool) -> None:
    """A card that nobody can draw any more is dimmed."""
    canvas.box(box, PAPER if is_live else blend(PAPER, CELL, 0.65), radius=box.width / 15)
    cells, size = story.shape_of(scene, card).orientations[0], box.width / (LARGEST_SIDE + 0.8)
    height, width = (max(measures) + 1 for measures in zip(*cells, strict=True))
    squares = Box.around(box.centre, width * size, height * size).split(width, height, gap=0)
    for row, column in cells:
        canvas.box(squares[row * width + column].inset(size / 22), CELL, radius=size / 8)


def _draw_sheet_in_play(canvas: Canvas, inside: Box, scene: Scene, sheet: Sheet) -> None:
    table: Table = scene.table
    seat = sheet.seat
    grid, count, card = _parts_of(inside)
    _draw_grid(canvas, grid, sheet, bool(table.ones[seat]))
    _draw_count(canvas, count, story.empty_squares(scene, seat))
    if table.is_out[seat]:
        pieces.badge(canvas, card.centre, "out", MUTED)
    elif table.own_cards[seat] != NO_CARD:
        is_live = bool(table.can_place[seat]) and not table.done
        _draw_card(canvas, card, scene, table.own_cards[seat], is_live)


def _draw_count(canvas: Canvas, box: Box, empty: int) -> None:
    (x, y), size = box.centre, box.width * 0.45
    canvas.text(str(empty), (x, y - size * 0.3), size, align="centre", bold=True)
    canvas.text("empty", (x, y + size * 0.6), max(size * 0.4, 10), MUTED, align="centre")


def _draw_grid(canvas: Canvas, grid: Box, sheet: Sheet, has_one: bool) -> None:
    squares = grid.split(SIDE, SIDE, gap=0)
    for square in sheet.empty:
        canvas.box(squares[square].inset(1), LINE if square == CENTRE else CELL, radius=2)
    _draw_tile(canvas, squares, sheet.earlier, MUTED, margin=1)
    for index, tile in enumerate(sheet.tiles):
        is_fresh = sheet.is_fresh and index == len(sheet.tiles) - 1
        if is_fresh:
            _draw_tile(canvas, squares, tile, INK, margin=0)
            _draw_tile(canvas, squares, tile, BACKGROUND, margin=1.5)
        _draw_tile(canvas, squares, tile, tile_colour(index), margin=2.5 if is_fresh else 1)
    if has_one:
        canvas.text("1", squares[sheet.empty[0]].centre, grid.width / 11, align="centre", bold=True)


def _draw_tile(
    canvas: Canvas, squares: list[Box], tile: Collection[int], colour: str, margin: float
) -> None:
    """As one piece, with a margin all round, so that its outline shows whatever its colour."""
    for square in tile:
        for rows, columns in [(1, 1), (1, 2), (2, 1), (2, 2)]:
            block = {
                square + row * SIDE + column for row in range(rows) for column in range(columns)
            }
            if block <= set(tile) and square % SIDE + columns <= SIDE:
                box = squares[square]
                joined = box._replace(width=box.width * columns, height=box.height * rows)
                canvas.box(joined.inset(margin), colour, radius=3)
