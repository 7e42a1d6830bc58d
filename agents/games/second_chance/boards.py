"""Measures of a set of squares, held as the two words of a bitboard."""

from typing import TypeAlias

from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.vectors import count_bits
from runnerup.envs.second_chance.bitboards import TOP_SQUARES, shifted_back, to_bitboard
from runnerup.envs.second_chance.shapes import SIDE, SQUARES

Board: TypeAlias = tuple[int, int]

ALL = to_bitboard(range(SQUARES))
NOT_LEFT_EDGE = to_bitboard(square for square in range(SQUARES) if square % SIDE > 0)
NOT_RIGHT_EDGE = to_bitboard(square for square in range(SQUARES) if square % SIDE < SIDE - 1)


@fast_kernel
def both(first: Board, second: Board) -> Board:
    return first[0] & second[0], first[1] & second[1]


@fast_kernel
def either(first: Board, second: Board) -> Board:
    return first[0] | second[0], first[1] | second[1]


@fast_kernel
def without(first: Board, second: Board) -> Board:
    return first[0] & ~second[0], first[1] & ~second[1]


@fast_kernel
def count(board: Board) -> int:
    return count_bits(board[0]) + count_bits(board[1])


@fast_kernel
def shifted_on(board: Board, offset: int) -> Board:
    staying = board[0] & (ALL[0] >> offset)
    return staying << offset, (board[1] << offset | board[0] >> (TOP_SQUARES - offset)) & ALL[1]


@fast_kernel
def neighbours(board: Board) -> tuple[Board, Board, Board, Board]:
    """The squares that have one of the board's above, below, to the left and to the right."""
    left = both(shifted_on(board, 1), NOT_LEFT_EDGE)
    right = both(shifted_back(board, 1), NOT_RIGHT_EDGE)
    return shifted_on(board, SIDE), shifted_back(board, SIDE), left, right


@fast_kernel
def outline(board: Board) -> tuple[int, int, int, int]:
    """The border's length; and how many squares are alone, dead ends, or in straight corridors."""
    above, below, left, right = neighbours(board)
    border = 2 * (count(without(board, above)) + count(without(board, left)))
    upright, across = either(above, below), either(left, right)
    one_axis = without(both(board, either(upright, across)), both(upright, across))
    corridors = count(both(one_axis, either(both(above, below), both(left, right))))
    lone = count(without(board, either(upright, across)))
    return border, lone, count(one_axis) - corridors, corridors


@fast_kernel
def blocks(board: Board) -> Board:
    """The top left squares of the board's 2x2 blocks. Applied twice, of its 3x3 ones."""
    pairs = both(board, both(shifted_back(board, 1), NOT_RIGHT_EDGE))
    return both(pairs, shifted_back(pairs, SIDE))


@fast_kernel
def first_region(board: Board) -> Board:
    """All squares that are connected to the board's first."""
    region = (board[0] & -board[0], 0) if board[0] else (0, board[1] & -board[1])
    while True:
        above, below, left, right = neighbours(region)
        grown = either(region, both(board, either(either(above, below), either(left, right))))
        if grown == region:
            return region
        region = grown
