"""Short slices of an array, read and written with SIMD instructions.

LLVM can't do this itself: the loops are short, and for all it knows the arrays overlap. Each
function here says in Python what its instructions do, and is what runs under NUMBA_DISABLE_JIT=1.
Arrays must be contiguous, and are indexed as if they were flat. Integers must be signed.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.kernels.instructions import Instructions, compiles_to


@compiles_to(Instructions.clear_bytes)
def clear_bytes(array: NDArray[Any]) -> None:
    """Zero all of it, and also the padding between the fields of its records."""
    np.frombuffer(array, np.uint8)[:] = 0


@compiles_to(Instructions.prefetch_next)
def prefetch_next(record: Any) -> None:
    """Hint that the record after this one in its array will soon be read."""


@compiles_to(Instructions.write_scaled)
def write_scaled(
    out: Floats, at: int, values: Ints | tuple[Ints, ...], first: int, count: int, scale: int
) -> None:
    """Write `count` values from `first` on, divided by `scale`, which is a power of two.

    A tuple of arrays stands for their sum, which must fit their type.
    """
    total = np.sum(values, axis=0) if isinstance(values, tuple) else values
    out[at : at + count] = total.ravel()[first : first + count] / scale


@compiles_to(Instructions.write_rotated)
def write_rotated(out: Floats, at: int, field: Ints, first: int, scale: int) -> None:
    """Write all of a record's short field, from `first` on and around, divided by `scale`."""
    out[at : at + len(field)] = np.roll(field, -first) / scale


@compiles_to(Instructions.write_bits)
def write_bits(out: Bools | Floats, at: int, bits: int, count: int) -> None:
    """Write the lowest `count` bits, one in each entry."""
    out[at : at + count] = bits >> np.arange(count) & 1


@compiles_to(Instructions.bits_where)
def bits_where(values: Bools | Ints, first: int, count: int, wanted: int) -> int:
    """A bit for each of up to 64 values from `first` on, which is set if it equals `wanted`."""
    matches = values.ravel()[first : first + count] == wanted
    return int((matches << np.arange(count)).sum())


@compiles_to(Instructions.unions_of_shifts)
def unions_of_shifts(low: int, high: int, shifts: Ints, count: int) -> tuple[int, ...]:
    """Shift the 128 bits of `high` and `low` down by each entry of `shifts[:count]`, [count, 8].

    Returns, for each column, the union of the low words. Each shift must be under 64.
    """
    both = int(high) << 64 | int(low) % 2**64
    shifted = np.array([both >> int(by) & 2**64 - 1 for by in shifts[:count].ravel()], np.uint64)
    return tuple(np.bitwise_or.reduce(shifted.reshape(count, 8)).view(np.int64))


@compiles_to(Instructions.count_bits)
def count_bits(bits: int) -> int:
    return (int(bits) % 2**64).bit_count()


@compiles_to(Instructions.lowest_bit)
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit, or 64 if there is none."""
    return count_bits(~bits & (int(bits) - 1))
