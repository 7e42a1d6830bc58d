"""Sets of squares as two integers: rows 1 to 7 in the first, rows 8 and 9 in the second.

Square `row * 9 + column` is the bit of that number. The split leaves both sign bits clear.
"""

from collections.abc import Iterable

from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.vectors import write_bits
from runnerup.envs.second_chance.shapes import SIDE, SQUARES

WORDS = 2
TOP_SQUARES = 7 * SIDE


def to_bitboard(squares: Iterable[int]) -> tuple[int, int]:
    bottom, top = divmod(sum(1 << square for square in squares), 1 << TOP_SQUARES)
    return top, bottom


def squares_of(board: Ints) -> list[int]:
    bits = int(board[0]) | int(board[1]) << TOP_SQUARES
    return [square for square in range(SQUARES) if bits >> square & 1]


@fast_kernel
def add_square(board: Ints, square: int) -> None:
    word = int(square >= TOP_SQUARES)
    board[word] |= 1 << (square - word * TOP_SQUARES)


@fast_kernel
def shifted_back(board: Ints | tuple[int, int], offset: int) -> tuple[int, int]:
    """The squares that lie `offset` before one of the board's."""
    carried = (board[1] & ((1 << offset) - 1)) << (TOP_SQUARES - offset)
    return board[0] >> offset | carried, board[1] >> offset


@fast_kernel
def unpack(top: int, bottom: int, out: Bools | Floats, at: int) -> None:
    """One entry for each square, from `at` on."""
    write_bits(out, at, top, TOP_SQUARES)
    write_bits(out, at + TOP_SQUARES, bottom, SQUARES - TOP_SQUARES)
