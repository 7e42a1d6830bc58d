"""Second Chance's tiles: how they are spelled, and every way to lay one on the grid."""

import dataclasses
import functools
import re

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Bools

SIDE = 9
SQUARES = SIDE * SIDE
CENTRE = SQUARES // 2
ORIENTATIONS = 8
LARGEST_SIDE = 5

# From a fan's transcription (Polyomino Panic, in the repository jsrijith/pocketplay).
# It has not been checked against the printed cards.
_PRINTED_DECK = """
    # # #  ## ## ##  ### ### #./## #./##
    #### ###/#.. ##/## ##./.## ###/.#.
    ###./..## ###/#.# ###/##. ####/.#.. .#./###/.#. #../#../### ###/.#./.#. #../##./.## #../###/..#
    ####/.##. ###/### #####/..#.. ##/.#/.#/## .#./###/##. .#../####/.#.. .#./###/#.# #../##./###
    #.#/###/#.# .#.#./##### ##../.##./..##/...# ..#./####/..#./..#. ###/#.#/#.# .##/###/.##
    ..##/###./..## .##/###/##.
"""
_PRINTED_STARTING_TILES = """
    ###/#.#/### #..#/####/#..# ##../####/..## ####/#..#/#..# ###/###/#../#.. .##./####/.##.
    ##../.##./..##/..## ###/###/.## #.#.#/##### .##/.#./###/##. ####/.##./.##. .##/##./.##/##.
    ####/#.##/#...
"""
PRINTED_DECK = tuple(_PRINTED_DECK.split())
PRINTED_STARTING_TILES = tuple(_PRINTED_STARTING_TILES.split())

_Cells = frozenset[tuple[int, int]]
_SPELLING = re.compile(
    rf"[#.]{{1,{LARGEST_SIDE}}}(/[#.]{{1,{LARGEST_SIDE}}}){{,{LARGEST_SIDE - 1}}}"
)


@dataclasses.dataclass(frozen=True)
class Shape:
    spelling: str
    # Orientation k is k quarter turns clockwise; from 4 on, after mirroring left and right.
    orientations: tuple[_Cells, ...]

    def is_congruent_to(self, other: "Shape") -> bool:
        return other.orientations[0] in self.orientations

    @property
    def bitmap(self) -> int:
        """Orientation 0 in the largest tile's box: a bit for each square, in reading order."""
        return sum(1 << (row * LARGEST_SIDE + column) for row, column in self.orientations[0])

    def offsets(self, orientation: int) -> list[int]:
        """The covered squares, in reading order, when the tile's box is in the top left corner."""
        return sorted(row * SIDE + column for row, column in self.orientations[orientation])

    def corners(self, orientation: int) -> list[int]:
        """Where the top left corner of its box can be. Nowhere, if the orientation is a repeat."""
        cells = self.orientations[orientation]
        if self.orientations.index(cells) < orientation:
            return []
        rows = range(SIDE - max(row for row, _ in cells))
        columns = range(SIDE - max(column for _, column in cells))
        return [row * SIDE + column for row in rows for column in columns]

    @functools.cached_property
    def placements(self) -> Bools:
        """The covered squares, by orientation and corner; none where that is no placement."""
        covered = np.zeros((ORIENTATIONS, SQUARES, SQUARES), np.bool_)
        for orientation in range(ORIENTATIONS):
            corners = np.array(self.corners(orientation), int)[:, None]
            covered[orientation, corners, corners + self.offsets(orientation)] = True
        return covered


def parse_shape(name: str, spelling: object) -> Shape:
    if not isinstance(spelling, str) or not _SPELLING.fullmatch(spelling):
        raise ValueError(
            f"{name} must be a shape like '##./.##' that fits {LARGEST_SIDE}x{LARGEST_SIDE}, "
            f"not {checks.shown(spelling)}"
        )
    rows = spelling.split("/")
    if len({len(row) for row in rows}) > 1:
        raise ValueError(f"{name} has rows of different lengths: {spelling!r}")
    cells = {(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"}
    if not _is_connected(cells):
        raise ValueError(f"{name} must be one connected shape, not {spelling!r}")
    return _shape(str(spelling), frozenset(cells))


def square_name(square: int) -> str:
    row, column = divmod(square, SIDE)
    return f"{'abcdefghi'[column]}{row + 1}"


@functools.lru_cache(maxsize=1024)
def _shape(spelling: str, cells: _Cells) -> Shape:
    orientations = []
    for side in (cells, frozenset((row, -column) for row, column in cells)):
        for _ in range(ORIENTATIONS // 2):
            top, left = min(row for row, _ in side), min(column for _, column in side)
            orientations.append(frozenset((row - top, column - left) for row, column in side))
            side = frozenset((column, -row) for row, column in side)
    return Shape(spelling, tuple(orientations))


def _is_connected(cells: set[tuple[int, int]]) -> bool:
    reached = sorted(cells)[:1]
    for row, column in reached:
        neighbours = {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        reached += (neighbours & cells) - set(reached)
    return 0 < len(reached) == len(cells)
