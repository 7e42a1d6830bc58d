"""The plain records that kernels work on.

A *table* is one game in progress, and a *setup* is what its options fix for all of its games.
Each is declared as a class of `Annotated[type, dtype, *shape]` fields, so that mypy checks the
kernels; at run time it is a NumPy record.
"""

import functools
from typing import Annotated, Any, get_type_hints

import numpy as np

from runnerup.base.arrays import Floats, Ints, Records

MAX_PLAYERS = 6


class BaseTable:
    """One game in progress. A subclass adds fields such as `cards: Annotated[Ints, "i1", 2]`.

    Attributes:
        seed: all of the game's chance must come from it.
        steps: how many steps have been played. It is counted for you.
        done: 1 once the game is over.
        returns: each seat's rewards so far. A step's rewards are the change.
        win_shares: 1/k for each of k winners. A dummy can win, and a solo game can be lost.
    """

    seed: Annotated[np.uint64, "u8"]
    steps: Annotated[int, "i8"]
    done: Annotated[int, "i8"]
    returns: Annotated[Floats, "f8", MAX_PLAYERS]
    win_shares: Annotated[Floats, "f8", MAX_PLAYERS]


class BaseSetup:
    """What the options fix for all games. A subclass adds fields, which `Game.fill_setup` writes.

    Attributes:
        num_players: the number of seats.
        wait_action: the action of a seat that has no move.
    """

    num_players: Annotated[int, "i8"]
    wait_action: Annotated[int, "i8"]


class EmptyRecord:
    unused: Annotated[int, "i8"]  # NumPy needs a field.


@functools.cache
def record_dtype(declaration: type) -> np.dtype[Any]:
    hints = get_type_hints(declaration, include_extras=True)
    fields = [_field(declaration, name, hint) for name, hint in hints.items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


def _field(declaration: type, name: str, hint: Any) -> tuple[str, Any, tuple[int, ...]]:
    label, (dtype, *shape) = f"{declaration.__name__}.{name}", getattr(hint, "__metadata__", ["O"])
    if np.dtype(dtype).kind not in "iuf":  # Boolean sub-arrays crash Numba.
        raise ValueError(f'{label} must be integers or floats, declared as in Annotated[int, "i8"]')
    if hasattr(np.record, name):  # Python would read that attribute, and kernels the field.
        raise ValueError(f"{label} has the name of an attribute of NumPy's records: rename it")
    return name, dtype, tuple(shape)


def as_bytes(tables: Records) -> Records:
    """One row of bytes a table. NumPy copies records field by field, which is far slower."""
    return np.frombuffer(tables, np.uint8).reshape(len(tables), -1)


def from_bytes(rows: Records, dtype: np.dtype[Any]) -> Records:
    return np.frombuffer(rows, dtype)


def widened(rows: Records, dtype: np.dtype[Any]) -> Records:
    """A copy of pickled rows of bytes. Fields that a later release has appended start at 0."""
    wide = np.zeros((len(rows), dtype.itemsize), np.uint8)
    wide[:, : rows.shape[1]] = rows
    return wide


def rows_of(tables: Records, rows: Ints) -> Records:
    return from_bytes(as_bytes(tables).take(rows, axis=0), tables.dtype)


def repeated(tables: Records, times: int) -> Records:
    return from_bytes(as_bytes(tables).repeat(times, axis=0), tables.dtype)


def copy_tables(tables: Records) -> Records:
    return from_bytes(as_bytes(tables).copy(), tables.dtype)
