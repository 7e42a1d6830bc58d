"""Second Chance's grids and cards as blocks of text, two columns to a square."""

import string
from collections.abc import Collection

from rich.text import Text

from runnerup.envs.core.display.style import MUTED, PAPER
from runnerup.envs.render.text import faint, patch
from runnerup.envs.second_chance.render.sheets import Sheet, tile_colour
from runnerup.envs.second_chance.shapes import CENTRE, SIDE, SQUARES

COLUMN_LETTERS = string.ascii_lowercase[:SIDE]


def marks_of(sheet: Sheet) -> list[Text]:
    """Each square. A tile has a letter of its own, which is a capital in the step that draws it."""
    marks = [faint("+ " if square == CENTRE else ". ") for square in range(SQUARES)]
    for square in sheet.earlier:
        marks[square] = patch("# ", MUTED)
    for index, tile in enumerate(sheet.tiles):
        is_fresh = sheet.is_fresh and index == len(sheet.tiles) - 1
        letters = string.ascii_uppercase if is_fresh else string.ascii_lowercase
        for square in tile:
            marks[square] = patch(f"{letters[index % len(letters)]} ", tile_colour(index))
    return marks


def grid_lines(marks: list[Text]) -> list[Text]:
    rows = [Text().join(marks[start : start + SIDE]) for start in range(0, SQUARES, SIDE)]
    return [faint(" ".join(COLUMN_LETTERS)), *rows]


def row_numbers(blank_lines: int) -> list[Text]:
    return [*(Text() for _ in range(blank_lines)), *(faint(str(row + 1)) for row in range(SIDE))]


def tile_lines(cells: Collection[tuple[int, int]]) -> list[Text]:
    height, width = (max(measures) + 1 for measures in zip(*cells, strict=True))
    return [
        Text().join(
            patch("[]", PAPER) if (row, column) in cells else Text("  ") for column in range(width)
        )
        for row in range(height)
    ]
