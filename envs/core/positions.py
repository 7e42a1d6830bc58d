"""Positions for a game that has no form of its own: the table's fields, as JSON."""

from typing import Any

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Json

_BY_SEAT = "returns", "win_shares"


def fields_of(table: Any, num_players: int) -> Json:
    return {name: array.tolist() for name, array in _arrays(table, num_players).items()}


def load_fields(table: Any, num_players: int, position: object) -> None:
    arrays = _arrays(table, num_players)
    given = checks.keys("position", position, arrays)
    for name, array in arrays.items():
        array[...] = _checked(name, given[name], array.shape, array.dtype)


def _arrays(table: Any, num_players: int) -> dict[str, Any]:
    """Windows on the table's own memory."""
    whole = np.asarray(table)
    return {
        name: whole[name][:num_players] if name in _BY_SEAT else whole[name]
        for name in table.dtype.names
        if name != "seed"
    }


def _checked(name: str, value: object, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
    if shape:
        entries = enumerate(checks.items(name, value, shape[0]))
        return [_checked(f"{name}[{at}]", entry, shape[1:], dtype) for at, entry in entries]
    if dtype.kind == "f":
        return checks.real(name, value, float(np.finfo(dtype).min), float(np.finfo(dtype).max))
    return checks.integer(name, value, np.iinfo(dtype).min, np.iinfo(dtype).max)
