"""Action masks: how they are stored, checked against, and drawn from at random.

Games and users see a byte for each action. Checks and draws read a *packed* copy, with a bit for
each action in words of 64, since a large batch's masks don't fit the processor's caches.
"""

import math

import numpy as np

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.kernels.compiling import entry_point, fast_kernel, long_loop_kernel
from runnerup.envs.kernels.streams import Purpose, below, stream
from runnerup.envs.kernels.vectors import bits_where, count_bits

_BYTE, _WORD = 8, 64
_BITS_OF_BYTES = np.arange(256)[:, None] >> np.arange(_BYTE) & 1
_NTH_BIT = np.argsort(-_BITS_OF_BYTES, kind="stable").astype(np.int8)
_RANDOM_ACTIONS = int(Purpose.RANDOM_ACTIONS)


def padded_masks(rows: tuple[int, ...], num_actions: int) -> Bools:
    """Zeros. A mask that packs into several words starts on a cache line, and fills whole ones."""
    shape = (*rows, _padded_width(num_actions))
    size = math.prod(shape)
    memory = np.zeros(size + _WORD, np.bool_)
    start = -memory.ctypes.data % _WORD if num_actions > _WORD else 0
    return memory[start : start + size].reshape(shape)


def _padded_width(num_actions: int) -> int:
    unit = _BYTE if num_actions <= _WORD else _WORD
    return -(-num_actions // unit) * unit


def bytes_of_a_mask(num_actions: int) -> int:
    """Padded, and with its packed copy."""
    return _padded_width(num_actions) + _BYTE * -(-num_actions // _WORD)


def packed(masks: Bools) -> Ints:
    """[..., W] words, of padded masks [..., A]."""
    width = masks.shape[-1]
    words = np.empty((*masks.shape[:-1], -(-width // _WORD)), np.int64)
    _pack_rows(masks.reshape(-1, width), words.reshape(-1, words.shape[-1]))
    return words


@entry_point
def _pack_rows(masks: Bools, words: Ints) -> None:
    pack_all(masks, words)


@entry_point
def repack(masks: Bools, where: Bools, words: Ints) -> None:
    """Bring some rows of a batch's packed masks up to date."""
    for row in range(len(masks)):
        if where[row]:
            pack_all(masks[row], words[row])


@fast_kernel
def pack_all(masks: Bools, words: Ints) -> None:
    if masks.shape[1] == _BYTE:  # The smallest games' masks are read faster at a constant length.
        for row in range(len(masks)):
            words[row, 0] = bits_where(masks, row * _BYTE, _BYTE, True)
    else:
        for row in range(len(masks)):
            pack(masks[row], words[row])


@fast_kernel
def pack(mask: Bools, words: Ints) -> None:
    whole, rest = len(mask) >> 6, len(mask) & (_WORD - _BYTE)
    for word in range(whole):
        words[word] = bits_where(mask, word * _WORD, _WORD, True)
    if rest:
        words[whole] = bits_where(mask, whole * _WORD, rest, True)


def draw_legal(words: Ints, seed: int, number: int) -> Ints:
    """One of each packed mask's legal actions, uniformly, from the stream `number` of `seed`."""
    actions = np.empty(words.shape[:-1], np.int64)
    _draw_legal(words.reshape(-1, words.shape[-1]), np.uint64(seed), number, actions.reshape(-1))
    return actions


@entry_point
def _draw_legal(words: Ints, seed: np.uint64, number: int, actions: Ints) -> None:
    key = stream(seed, _RANDOM_ACTIONS, number)
    if words.shape[1] == 1:  # As `draw_one`, in two passes, so that LLVM vectorizes the first.
        for row in range(len(words)):
            actions[row] = below(key, row, count_bits(int(words.flat[row])))
        for row in range(len(words)):
            actions[row] = _nth_legal(words[row], actions[row])
    else:
        for row in range(len(words)):
            actions[row] = draw_one(words[row], key, row)


@fast_kernel
def draw_one(words: Ints, key: np.uint64, draw: int) -> int:
    """A legal action of one packed mask, by draw number `draw` of a stream."""
    return _nth_legal(words, below(key, draw, _count_legal(words)))


@fast_kernel
def _nth_legal(words: Ints, nth: int) -> int:
    """The legal action that has `nth` before it."""
    if len(words) == 1 and words[0] >> _BYTE == 0:
        return int(_NTH_BIT[words[0], nth])
    word = 0
    while word < len(words) - 1 and count_bits(words[word]) <= nth:
        word, nth = word + 1, nth - count_bits(words[word])
    return word * _WORD + _nth_bit(words[word], nth)


@long_loop_kernel
def _count_legal(words: Ints) -> int:
    num_legal = 0
    for word in range(len(words)):
        num_legal += count_bits(words[word])
    return num_legal


@fast_kernel
def _nth_bit(bits: int, nth: int) -> int:
    """The set bit that has `nth` below it, by a binary search that never branches on `nth`."""
    first = 0
    for half in (32, 16, 8):
        in_half = count_bits(bits >> first & (1 << half) - 1)
        is_past = in_half <= nth
        first, nth = first + half * is_past, nth - in_half * is_past
    return first + int(_NTH_BIT[bits >> first & 255, nth])


@entry_point
def first_illegal(words: Ints, where: Bools, actions: Ints) -> tuple[int, int]:
    """The row and seat of the first action that its packed mask forbids, or (-1, -1)."""
    if words.shape[2] == 1 and _all_legal(words, actions):
        return -1, -1
    for row in range(len(words)):
        if where[row]:
            for seat in range(words.shape[1]):
                word, bit = actions[row, seat] >> 6, actions[row, seat] & (_WORD - 1)
                if not (0 <= word < words.shape[2] and words[row, seat, word] >> bit & 1):
                    return row, seat
    return -1, -1


@long_loop_kernel
def _all_legal(words: Ints, actions: Ints) -> bool:
    """For masks of one word. It never leaves early, so that LLVM vectorizes it."""
    legal = 1
    for index in range(actions.size):
        word, bit = actions.flat[index] >> 6, actions.flat[index] & (_WORD - 1)
        legal &= (word == 0) & words.flat[index] >> bit
    return bool(legal)


def sole_actions(words: Ints, rows: Ints) -> Ints:
    """For those rows of packed masks: the only legal action, or -1 where there is a choice."""
    actions = np.empty(len(rows), np.int64)
    _find_sole_actions(words, rows, actions)
    return actions


@entry_point
def _find_sole_actions(words: Ints, rows: Ints, actions: Ints) -> None:
    for index in range(len(rows)):
        mask = words[rows[index]]
        actions[index] = _nth_legal(mask, 0) if _count_legal(mask) == 1 else -1
