"""Second Chance's grids tile by tile, which takes the game's past: a state has only squares."""

import dataclasses

from runnerup.envs.core import raw
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.second_chance.bitboards import squares_of
from runnerup.envs.second_chance.shapes import SQUARES
from runnerup.envs.second_chance.table import NO_SQUARE, Table

# From Paul Tol's schemes for colour-blind readers. The printed deck gives a grid 21 tiles at most.
_TILE_COLOURS = """
    #77aadd #ee8866 #eedd88 #44bb99 #ffaabb #aa4499 #bbcc33 #99ddff #cc3311 #117733 #ee7733
    #0077bb #cc6677 #999933 #33bbee #ee3377 #009988 #ddcc77 #882255 #ccddaa #bbccee
""".split()  # noqa: SIM905


@dataclasses.dataclass
class Sheet:
    """One grid.

    Attributes:
        tiles: the squares of each, oldest first.
        earlier: squares that were filled before the known past.
        is_fresh: whether its last tile was drawn in the last step.
    """

    seat: int
    tiles: list[list[int]] = dataclasses.field(default_factory=list)
    earlier: list[int] = dataclasses.field(default_factory=list)
    is_fresh: bool = False

    @property
    def empty(self) -> list[int]:
        return sorted(set(range(SQUARES)).difference(self.earlier, *self.tiles))


def sheet_of(scene: Scene, seat: int, number: int | None = None) -> Sheet:
    """A seat's grid; in the solo game, that of any sheet so far, counted from 0."""
    number = scene.table.sheets_done if number is None else number
    sheet = Sheet(seat)
    tables: list[Table] = [raw.tables(state)[0] for state in scene.states]
    for before, table in zip([tables[0], *tables], tables, strict=False):
        # A sheet's last tile is told by the table that has gone on to the next sheet.
        tile = last_tile(table, seat) if before.sheets_done == number else []
        if before is table and not set(tile) <= set(squares_of(table.grids[seat])):
            tile = []
        sheet.tiles += [tile] if tile else []
        sheet.is_fresh = bool(tile)
    if number == scene.table.sheets_done:
        sheet.earlier = sorted(set(squares_of(scene.table.grids[seat])).difference(*sheet.tiles))
    return sheet


def last_tile(table: Table, seat: int) -> list[int]:
    return [square for square in table.last_squares[seat].tolist() if square != NO_SQUARE]


def tile_colour(index: int) -> str:
    return _TILE_COLOURS[index % len(_TILE_COLOURS)]
