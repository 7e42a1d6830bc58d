"""Second Chance in a terminal."""

import numpy as np
from rich.text import Text

from runnerup.base.arrays import Ints
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import INK
from runnerup.envs.core.display.wording import counted
from runnerup.envs.render.text import faint, name_tag, patch, side_by_side
from runnerup.envs.second_chance.render import story
from runnerup.envs.second_chance.render.grids import grid_lines, marks_of, row_numbers, tile_lines
from runnerup.envs.second_chance.render.placer import TilePlacer
from runnerup.envs.second_chance.render.sheets import last_tile, sheet_of
from runnerup.envs.second_chance.shapes import square_name
from runnerup.envs.second_chance.table import NO_CARD, PLACE, SECOND_CHANCE, SOLO_TARGET, Table

HOW_TO_PLAY = """\
Fill your grid. Your starting tile has to cover the centre. After that, two cards are revealed in \
each round, and you draw one of them on empty squares, turned or flipped as you like. If neither \
fits you get a card of your own, and if that doesn't fit either you are out. The fewest empty \
squares win, even for a player who is out."""

_RULES = """\
Fill your grid with tiles, each on empty squares, and turned or flipped as you like. A move names \
all the squares that a tile covers, in reading order: 'a1 b1 b2'. Your starting tile has to cover \
the centre, e5. After that, two cards are revealed in each round, and you have to draw one of them \
if either fits. If neither does, you get a card of your own as a second chance, and if that \
doesn't fit either you are out.
On a grid, '.' and '+' are empty, and '#' and 'A' are filled. In a card's spelling, '#' is a \
square and '/' starts a row."""
_WITH_RIVALS = """\
All players draw at once, and several may take the same card. Those who are out first write a "1", \
which fills one square. The game ends when a grid is full, when all are out, or when the cards run \
short. The fewest empty squares win, even for a player who is out. A "1" breaks a tie, unless the \
grids are full. Each of k winners gets a reward of 1/k, and the others get 0."""

_MOST_GRIDS_A_ROW = 4


def board(scene: Scene) -> list[Text]:
    players = scene.game.num_players
    per_row = players if players <= _MOST_GRIDS_A_ROW else 3
    lines = []
    for first in range(0, players, per_row):
        grids = [_grid(scene, seat) for seat in range(first, min(first + per_row, players))]
        lines += side_by_side([row_numbers(blank_lines=3), *grids], gap=1)
    return [*lines, *_cards(scene)]


def rules(scene: Scene) -> str:
    if not story.is_solo(scene):
        return f"{_RULES}\n{_WITH_RIVALS}"
    return (
        f"{_RULES}\nYou play {counted(scene.setup.num_sheets, 'sheet')}, each with an empty grid "
        "and the whole deck. A sheet ends when it is full, when you are out, or when the cards run "
        "short. Each square that is then empty gives a reward of -1. You win with fewer than "
        f"{SOLO_TARGET} empty squares in all, but that gives no further reward."
    )


def details(scene: Scene) -> list[str]:
    table: Table = scene.table
    lines = []
    for seat in range(scene.game.num_players):
        if tile := last_tile(table, seat):
            lines.append(f"{scene.who(seat)} just drew {' '.join(map(square_name, tile))}.")
        if table.ones[seat]:
            lines.append(f'{scene.who(seat)} has written a "1".')
    for sheet, empty in enumerate(table.past_empty[: table.sheets_done], start=1):
        lines.append(f"Sheet {sheet} ended with {counted(empty, 'empty square')}.")
    if table.phase in (PLACE, SECOND_CHANCE):
        lines.append(f"This round's two cards: {_spelt(scene, table.revealed)}")
    # By shape, since their order is secret.
    left = np.repeat(np.arange(len(table.in_deck)), table.in_deck)
    return [*lines, f"Left in the deck, in some order: {_spelt(scene, left) or 'nothing'}"]


def picker(scene: Scene) -> TilePlacer:
    return TilePlacer(scene)


def _spelt(scene: Scene, cards: Ints) -> str:
    return "  ".join(story.shape_of(scene, card).spelling for card in cards)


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
