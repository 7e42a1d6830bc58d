"""Action masks: how they are stored, checked against, and drawn from at random."""

import numpy as np

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.kernels.compiling import entry_point, fast_kernel
from runnerup.envs.kernels.streams import Purpose, below, stream
from runnerup.envs.kernels.vectors import bits_where, count_bits

_BYTE, _WORD = 8, 64  # Masks are read as bits, a word at a time, and padded to whole bytes of them.
_NTH_BIT = np.argsort(np.arange(256)[:, None] >> np.arange(_BYTE) & 1 == 0, stable=True).astype(
    np.int8
)
_RANDOM_ACTIONS = int(Purpose.RANDOM_ACTIONS)


def padded_masks(rows: tuple[int, ...], num_actions: int) -> Bools:
    return np.zeros((*rows, -(-num_actions // _BYTE) * _BYTE), np.bool_)


def draw_legal(masks: Bools, seed: int, number: int) -> Ints:
    """One of each padded mask's legal actions, uniformly, from the stream `number` of `seed`."""
    actions = np.empty(masks.shape[:-1], np.int64)
    _draw_legal(masks.reshape(-1, masks.shape[-1]), np.uint64(seed), number, actions.reshape(-1))
    return actions


@entry_point
def _draw_legal(masks: Bools, seed: np.uint64, number: int, actions: Ints) -> None:
    key = stream(seed, _RANDOM_ACTIONS, number)
    for row in range(len(masks)):
        actions[row] = draw_one(masks[row], key, row)


@fast_kernel
def draw_one(mask: Bools, key: np.uint64, draw: int) -> int:
    """A legal action of one padded mask, by draw number `draw` of a stream."""
    if len(mask) == _BYTE:
        bits = bits_where(mask, 0, _BYTE, True)
        return int(_NTH_BIT[bits, below(key, draw, count_bits(bits))])
    return _nth_legal(mask, below(key, draw, _count_legal(mask)))


@fast_kernel
def _word(mask: Bools, first: int) -> int:
    return bits_where(mask, first, min(len(mask) - first, _WORD) & -_BYTE, True)


@fast_kernel
def _count_legal(mask: Bools) -> int:
    num_legal = first = 0
    while first + _WORD < len(mask):
        num_legal += count_bits(bits_where(mask, first, _WORD, True))
        first += _WORD
    return num_legal + count_bits(_word(mask, first))


@fast_kernel
def _nth_legal(mask: Bools, nth: int) -> int:
    """The legal action that has `nth` before it."""
    first = 0
    while first + _WORD < len(mask):
        in_word = count_bits(bits_where(mask, first, _WORD, True))
        if in_word > nth:
            break
        first, nth = first + _WORD, nth - in_word
    return first + _nth_bit(_word(mask, first), nth)


@fast_kernel
def _nth_bit(bits: int, nth: int) -> int:
    """A binary search that never branches on the random `nth`."""
    first = 0
    for half in (32, 16, 8):
        in_half = count_bits(bits >> first & (1 << half) - 1)
        is_past = in_half <= nth
        first, nth = first + half * is_past, nth - in_half * is_past
    return first + int(_NTH_BIT[bits >> first & 255, nth])


@entry_point
def first_illegal(masks: Bools, where: Bools, actions: Ints) -> tuple[int, int]:
    """The row and seat of the first action that its mask forbids, or (-1, -1)."""
    for row in range(len(masks)):
        if where[row]:
            for seat in range(masks.shape[1]):
                action = actions[row, seat]
                if not (0 <= action < masks.shape[2] and masks[row, seat, action]):
                    return row, seat
    return -1, -1


def sole_actions(masks: Bools, rows: Ints) -> Ints:
    """For those rows of padded masks: the only legal action, or -1 where there is a choice."""
    actions = np.empty(len(rows), np.int64)
    _find_sole_actions(masks, rows, actions)
    return actions


@entry_point
def _find_sole_actions(masks: Bools, rows: Ints, actions: Ints) -> None:
    for index in range(len(rows)):
        mask = masks[rows[index]]
        actions[index] = _nth_legal(mask, 0) if _count_legal(mask) == 1 else -1
