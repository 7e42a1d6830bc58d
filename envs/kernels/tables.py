"""The plain records that kernels work on.

A *table* is one game in progress, and a *setup* is what its options fix for all of its games.
Each is declared as a class of `Annotated[type, dtype, *shape]` fields, so that mypy checks the
kernels; at run time it is a NumPy record. Name no field after an attribute of `np.record`
(`round`, `size`, `data`, `flags`), and store flags as integers: Boolean sub-arrays crash Numba.
"""

import functools
from typing import Annotated, Any, get_type_hints

import numpy as np

from runnerup.base.arrays import Bools, Floats, Ints, Records
from runnerup.envs.kernels.compiling import kernel

MAX_PLAYERS = 6


class BaseTable:
    seed: Annotated[np.uint64, "u8"]
    steps: Annotated[int, "i8"]
    done: Annotated[int, "i8"]
    # A game adds to `returns`; a step's rewards are the change.
    returns: Annotated[Floats, "f8", MAX_PLAYERS]
    # 1/k for each of k winners. It needn't sum to 1: a dummy can win, and a solo game be lost.
    win_shares: Annotated[Floats, "f8", MAX_PLAYERS]


class BaseSetup:
    num_players: Annotated[int, "i8"]
    wait_action: Annotated[int, "i8"]


@functools.cache
def record_dtype(declaration: type) -> np.dtype[Any]:
    hints = get_type_hints(declaration, include_extras=True)
    fields = [(name, hint.__metadata__[0], hint.__metadata__[1:]) for name, hint in hints.items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def as_bytes(tables: Records) -> Records:
    """One row of bytes a table. NumPy copies records field by field, which is far slower."""
    return np.frombuffer(tables, np.uint8).reshape(len(tables), -1)


def from_bytes(rows: Records, dtype: np.dtype[Any]) -> Records:
    return np.frombuffer(rows, dtype)


def copy_tables(tables: Records) -> Records:
    return from_bytes(as_bytes(tables).copy(), tables.dtype)


@kernel
def fill(values: Ints | Floats | Bools, value: int) -> None:
    """As `values[:] = value`, which takes Numba seconds to compile."""
    for index in range(len(values)):
        values[index] = value


@kernel
def clear(values: Ints | Floats | Bools) -> None:
    fill(values, 0)


@kernel
def seat_after(seat: int, offset: int, num_players: int) -> int:
    """The seat `offset` places on, found without a division."""
    ahead = seat + offset
    return ahead - num_players if ahead >= num_players else ahead
