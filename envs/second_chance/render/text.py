"""Second Chance in a terminal."""

from rich.text import Text

from runnerup.envs.render.scene import Scene
from runnerup.envs.render.style import INK
from runnerup.envs.render.text import faint, name_tag, patch, side_by_side
from runnerup.envs.second_chance.render import story
from runnerup.envs.second_chance.render.grids import grid_lines, marks_of, row_numbers, tile_lines
from runnerup.envs.second_chance.render.placer import TilePlacer
from runnerup.envs.second_chance.render.sheets import sheet_of
from runnerup.envs.second_chance.table import NO_CARD, PLACE, Table

HOW_TO_PLAY = """\
Fill your grid. Your starting tile has to cover the centre. After that, two cards are revealed in \
each round, and you draw one of them on empty squares, turned or flipped as you like. If neither \
fits you get a card of your own, and if that doesn't fit either you are out. The fewest empty \
squares win, even for a player who is out."""

_MOST_GRIDS_A_ROW = 4


def board(scene: Scene) -> list[Text]:
    players = scene.game.num_players
    per_row = players if players <= _MOST_GRIDS_A_ROW else 3
    lines = []
    for first in range(0, players, per_row):
        grids = [_grid(scene, seat) for seat in range(first, min(first + per_row, players))]
        lines += side_by_side([row_numbers(blank_lines=3), *grids], gap=1)
    return [*lines, *_cards(scene)]


def picker(scene: Scene) -> TilePlacer:
    return TilePlacer(scene)


def _grid(scene: Scene, seat: int) -> list[Text]:
    table: Table = scene.table
    sheet = sheet_of(scene, seat)
    marks = marks_of(sheet)
    if table.ones[seat]:
        marks[sheet.empty[0]] = patch("1 ", INK)
    standing = story.standing(scene, seat)
    if table.sheets_done:
        standing += f", and {table.past_empty.sum()} on earlier sheets"
    return [name_tag(scene, seat), Text(standing), *grid_lines(marks)]


def _cards(scene: Scene) -> list[Text]:
    table: Table = scene.table
    if table.done:
        return []
    if table.phase == PLACE:
        cards = {f"card {slot + 1}": card for slot, card in enumerate(table.revealed)}
    else:
        own = enumerate(table.own_cards[: scene.game.num_players])
        cards = {f"for seat {seat}": card for seat, card in own if card != NO_CARD}
    return side_by_side(
        [
            [faint(f"{title:10}"), *tile_lines(story.shape_of(scene, card).orientations[0])]
            for title, card in cards.items()
        ],
        gap=3,
    )
