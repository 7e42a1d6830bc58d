"""Sets of squares as two integers: rows 1 to 7 in the first, rows 8 and 9 in the second.

Square `row * 9 + column` is the bit of that number. The split leaves both sign bits clear.
"""

from collections.abc import Iterable

from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.vectors import unions_of_shifts, write_bits
from runnerup.envs.second_chance.shapes import SIDE, SQUARES

WORDS = 2
TOP_SQUARES = 7 * SIDE
EightBoards = tuple[tuple[int, ...], tuple[int, ...]]  # The first words, then the second.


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
def shifted_back_by_any(board: Ints | tuple[int, int], offsets: Ints, count: int) -> EightBoards:
    """For each column of `offsets`, the union of `shifted_back` over its first `count` entries.

    The sign bits of the result mean nothing.
    """
    low, high = _in_whole_words(board[0], board[1])
    return unions_of_shifts(low, high, offsets, count), unions_of_shifts(
        board[1], 0, offsets, count
    )


@fast_kernel
def unpack(top: int, bottom: int, out: Bools | Floats, at: int) -> None:
    """One entry for each square, from `at` on."""
    low, high = _in_whole_words(top, bottom)
    write_bits(out, at, low, 64)
    write_bits(out, at + 64, high, 16)
    out[at + SQUARES - 1] = high >> 16


@fast_kernel
def _in_whole_words(top: int, bottom: int) -> tuple[int, int]:
    """Squares 0 to 63, and the rest."""
    return top | bottom << TOP_SQUARES, bottom >> 1
