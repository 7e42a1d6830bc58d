"""Action masks: how they are stored, checked against, and drawn from at random."""

import numpy as np

from runnerup.base.arrays import Bools, Ints, Words
from runnerup.envs.kernels.compiling import entry_point, fast_kernel
from runnerup.envs.kernels.streams import Purpose, below, stream

# Masks are padded to whole words, so that eight actions can be counted with one multiplication.
_WORD = 8
_BLOCK = 16  # Words that are summed first. Their count still fits in a byte.
_ONE_IN_EACH_BYTE = np.uint64(0x0101010101010101)
_TOP_BYTE = np.uint64(56)
_RANDOM_ACTIONS = int(Purpose.RANDOM_ACTIONS)


def padded_masks(rows: tuple[int, ...], num_actions: int) -> Bools:
    return np.zeros((*rows, -(-num_actions // _WORD) * _WORD), np.bool_)


def draw_legal(masks: Bools, seed: int, number: int) -> Ints:
    """One of each padded mask's legal actions, uniformly, from the stream `number` of `seed`."""
    actions = np.empty(masks.shape[:-1], np.int64)
    words = masks.reshape(-1, masks.shape[-1]).view(np.uint64)
    _draw_legal(words, np.uint64(seed), number, actions.reshape(-1))
    return actions


@entry_point
def _draw_legal(masks: Words, seed: np.uint64, number: int, actions: Ints) -> None:
    key = stream(seed, _RANDOM_ACTIONS, number)
    for row in range(len(masks)):
        actions[row] = draw_one(masks[row], key, row)


@fast_kernel
def draw_one(words: Words, key: np.uint64, draw: int) -> int:
    """A legal action of one padded mask, by draw number `draw` of a stream."""
    num_legal = 0
    for first in range(0, len(words), _BLOCK):
        num_legal += _count_block(words, first)
    nth, first = below(key, draw, num_legal), 0
    while first + _BLOCK < len(words) and _count_block(words, first) <= nth:
        nth -= _count_block(words, first)
        first += _BLOCK
    return _nth_legal(words, first, nth)


@fast_kernel
def _count(word: np.uint64) -> int:
    return int(np.int64((word * _ONE_IN_EACH_BYTE) >> _TOP_BYTE))


@fast_kernel
def _count_block(words: Words, first: int) -> int:
    by_byte = np.uint64(0)
    for index in range(first, min(first + _BLOCK, len(words))):
        by_byte += words[index]
    return _count(by_byte)


@fast_kernel
def _nth_legal(words: Words, first: int, nth: int) -> int:
    """The block's legal action with `nth` before it. It never branches on the random `nth`."""
    word = first
    legal_before_word = legal_so_far = 0
    for index in range(first, min(first + _BLOCK, len(words)) - 1):
        legal_so_far += _count(words[index])
        passed = legal_so_far <= nth
        word += passed
        legal_before_word = legal_so_far if passed else legal_before_word
    # Byte i of `running` counts the legal actions up to i. Subtracting it from 128 + nth leaves
    # the byte's top bit set where that count is at most nth: in each byte before the one we want.
    running = words[word] * _ONE_IN_EACH_BYTE
    top_bits = np.uint64(128 + nth - legal_before_word) * _ONE_IN_EACH_BYTE - running
    return word * _WORD + _count((top_bits >> np.uint64(7)) & _ONE_IN_EACH_BYTE)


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
    _find_sole_actions(masks.view(np.uint64), rows, actions)
    return actions


@entry_point
def _find_sole_actions(masks: Words, rows: Ints, actions: Ints) -> None:
    for index in range(len(rows)):
        words, num_legal, last_block = masks[rows[index]], 0, 0
        for first in range(0, len(words), _BLOCK):
            in_block = _count_block(words, first)
            num_legal += in_block
            last_block = first if in_block else last_block
        actions[index] = _nth_legal(words, last_block, 0) if num_legal == 1 else -1
