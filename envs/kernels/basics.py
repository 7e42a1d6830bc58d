"""Small kernels that several games use."""

from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.kernels.compiling import fast_kernel, long_loop_kernel


@long_loop_kernel
def fill(values: Ints | Floats | Bools, value: int) -> None:
    """As `values[:] = value`, which takes Numba seconds to compile."""
    for index in range(len(values)):
        values[index] = value


@fast_kernel
def clear(values: Ints | Floats | Bools) -> None:
    """Unlike `vectors.clear_bytes`, it takes a strided row and prefetches nothing."""
    fill(values, 0)


@fast_kernel
def seat_after(seat: int, offset: int, num_players: int) -> int:
    """The seat `offset` seats on, found without a division."""
    ahead = seat + offset
    return ahead - num_players if ahead >= num_players else ahead
