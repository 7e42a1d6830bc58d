"""Decisions that are kept beyond their rollout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from runnerup.base import checks
from runnerup.base.arrays import Ints


class CircularBuffer:
    """Named arrays with the latest `capacity` rows, each of which is followed by the next."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.offered = capacity, 0
        self._columns: dict[str, NDArray[Any]] = {}

    def __len__(self) -> int:
        return min(self.offered, self.capacity)

    def add(self, **columns: NDArray[Any]) -> None:
        count = len(next(iter(columns.values())))
        slots = self._slots(self.offered + np.arange(count))
        # Of the rows that get the same slot, the last one stays.
        slots, from_the_end = np.unique(slots[::-1], return_index=True)
        rows = (count - 1 - from_the_end)[slots < self.capacity]
        for name, column in columns.items():
            self._column_like(name, column)[slots[: len(rows)]] = column[rows]
        self.offered += count

    def sample(self, count: int) -> Ints:
        return np.random.randint(len(self), size=count)  # noqa: NPY002

    def take(self, slots: Ints, *names: str) -> list[NDArray[Any]]:
        return [self._columns[name].take(slots, axis=0, mode="wrap") for name in names]

    def state_dict(self) -> dict[str, Any]:
        columns = {name: column[: len(self)] for name, column in self._columns.items()}
        return {"offered": self.offered, "columns": columns}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.offered = checks.integer("a buffer's count", state["offered"], 0, checks.MAX_SEED)
        for name, column in state["columns"].items():
            self._column_like(name, column)[: len(self)] = column

    def _column_like(self, name: str, rows: NDArray[Any]) -> NDArray[Any]:
        if name not in self._columns:
            self._columns[name] = np.zeros((self.capacity, *rows.shape[1:]), rows.dtype)
        return self._columns[name]

    def _slots(self, numbers: Ints) -> Ints:
        return numbers % self.capacity


class Reservoir(CircularBuffer):
    """A uniform sample of all the rows that it was ever offered (Vitter's algorithm R)."""

    def _slots(self, numbers: Ints) -> Ints:
        drawn = np.random.randint(numbers + 1)  # noqa: NPY002
        return np.where(numbers < self.capacity, numbers, drawn)
