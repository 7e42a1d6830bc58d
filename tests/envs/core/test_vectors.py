"""Each function's instructions do what its Python says, at every length, and touch nothing else."""

import numpy as np
import pytest

from runnerup.envs.kernels import vectors
from runnerup.envs.kernels.compiling import fast_kernel, kernel
from runnerup.envs.kernels.masks import draw_legal, first_illegal, packed, padded_masks

RANDOM = np.random.default_rng(0)
WORDS = [0, -1, 1, -(2**63), *RANDOM.integers(-(2**63), 2**63, 4).tolist()]


def assert_twins(call, cases):
    """`call` gives the same result compiled and in Python, and leaves the same arrays."""
    compiled = kernel(call)
    for case in cases:
        ours, plain = ([np.copy(a) if np.ndim(a) else a for a in case] for _ in range(2))
        assert compiled(*ours) == call(*plain)
        np.testing.assert_equal(ours, plain)


def noise(size, dtype):
    return RANDOM.integers(-40, 40, size).astype(dtype)


def test_clear_bytes():
    assert_twins(
        lambda values, count: vectors.clear_bytes(values[3 : 3 + count]),
        [(np.ones(300, np.int8), count) for count in range(260)],
    )


@pytest.mark.parametrize("dtype", ["i1", "i2"])
def test_write_scaled(dtype):
    def call(out, one, other, count):
        vectors.write_scaled(out, 1, one, 2, count, 8)
        vectors.write_scaled(out, 50, (one, other), 3, count, 2)

    arrays = noise(100, "f4"), noise((9, 5), dtype), noise((9, 5), dtype)
    assert_twins(call, [(*arrays, count) for count in range(42)])


def test_write_rotated():
    def call(out, records, first):
        vectors.write_rotated(out, 1, records[0]["few"], first % 4, 4)
        vectors.write_rotated(out, 7, records[0]["many"], first, 1)

    records = np.array([(noise(4, "i2"), noise(8, "i2"))], [("few", "i2", 4), ("many", "i2", 8)])
    assert_twins(call, [(noise(20, "f4"), records, first) for first in range(8)])


@pytest.mark.parametrize("dtype", ["?", "f4"])
def test_write_bits(dtype):
    assert_twins(
        lambda out, bits, count: vectors.write_bits(out, 2, bits, count),
        [(noise(70, dtype), bits, count) for bits in WORDS[3:6] for count in range(65)],
    )


@pytest.mark.parametrize("dtype", ["?", "i1", "i2"])
def test_bits_where(dtype):
    assert_twins(
        lambda values, count, wanted: vectors.bits_where(values, 3, count, wanted),
        [(RANDOM.integers(3, size=70).astype(dtype), n, n % 2) for n in range(65)],
    )


def test_unions_of_shifts():
    shifts = RANDOM.integers(64, size=(4, 8), dtype=np.int8)
    shifts[0, :2] = 0, 63
    assert_twins(
        lambda low, high, by, count: vectors.unions_of_shifts(low, high, by, count),
        [(low, high, shifts, count) for low in WORDS for high in WORDS for count in range(5)],
    )


def test_counting_and_finding_bits():
    assert_twins(
        lambda bits: (vectors.count_bits(bits), vectors.lowest_bit(bits)), [[w] for w in WORDS]
    )


def test_a_bounds_check_sees_a_run_that_leaves_its_array():
    write = kernel(lambda out, at: vectors.write_bits(out, at, 0, 8))
    write(np.zeros(10, bool), 2)
    for at in (-1, 3):
        with pytest.raises(IndexError):
            write(np.zeros(10, bool), at)


@pytest.mark.parametrize("width", [1, 8, 9, 64, 65, 130])
def test_an_action_is_legal_by_the_packed_mask_just_if_it_is_by_the_mask(width):
    masks = padded_masks((1, 1), width)
    masks[..., :width] = RANDOM.integers(2, size=width)
    words, where = packed(masks), np.ones(1, bool)
    for action in [-(2**63), 2**63 - 1, *range(-70, 200)]:
        is_legal = 0 <= action < width and masks[0, 0, action]
        assert (first_illegal(words, where, np.array([[action]]))[0] < 0) == is_legal
    none = np.zeros_like(words)
    assert first_illegal(none, where, draw_legal(none, 0, 0)) == (0, 0)


def test_fast_kernels_can_call_each_other_and_print(capsys):
    @fast_kernel
    def is_even(number):
        if number == 0:
            return 1
        return is_odd(number - 1)

    @fast_kernel
    def is_odd(number):
        if number == 0:
            return 0
        return is_even(number - 1)

    @fast_kernel
    def show(number):
        print(number)

    kernel(lambda number: show(is_even(number)))(8)
    assert capsys.readouterr().out == "1\n"


@pytest.mark.parametrize("width", [3, 40, 64, 130])
def test_in_many_rows_each_draw_is_legal_and_one_illegal_action_is_found(width):
    masks = padded_masks((37, 3), width)
    masks[..., 1:width] = RANDOM.integers(2, size=(37, 3, width - 1))
    masks[..., width - 1] = True
    words, where = packed(masks), np.ones(37, bool)
    actions = draw_legal(words, 0, 0)
    assert np.take_along_axis(masks, actions[..., None], -1).all()
    assert first_illegal(words, where, actions) == (-1, -1)
    for row, seat in np.ndindex(actions.shape):
        for illegal in (0, actions[row, seat] - 192, actions[row, seat] + 192):
            changed = actions.copy()
            changed[row, seat] = illegal
            assert first_illegal(words, where, changed) == (row, seat)
            assert first_illegal(words, np.arange(37) != row, changed) == (-1, -1)
