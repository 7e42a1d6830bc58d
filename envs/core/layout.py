"""Layouts: the names of the parts of a flat observation or global state."""

import dataclasses
import functools
import math
from collections.abc import Iterator, Mapping

import numpy as np

from runnerup.base.arrays import Bools, Floats
from runnerup.envs.core.structure import checked_axes


@dataclasses.dataclass(frozen=True)
class Field:
    """One part of a flat observation or global state.

    Attributes:
        shape: its shape before it is flattened.
        meaning: what it holds, in words.
        low: its least value, in the game's own numbers.
        high: its greatest value, likewise.
        scale: the vector holds the game's number divided by this. A power of two loses nothing.
        start: the index of its first entry, which a `Layout` sets.
        axes: a name for each dimension, which a game's `Structure` refers to. They are optional.
    """

    shape: tuple[int, ...]
    meaning: str
    low: float = 0
    high: float = 1
    scale: int = 1
    start: int = 0
    axes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        axes = checked_axes("axes", self.axes)
        if axes and len(axes) != len(self.shape):
            raise ValueError(f"a field of shape {self.shape} needs {len(self.shape)} axes: {axes}")
        object.__setattr__(self, "axes", axes)

    @property
    def size(self) -> int:
        """The number of its entries."""
        return math.prod(self.shape)

    @property
    def stop(self) -> int:
        """The index after its last entry."""
        return self.start + self.size

    @property
    def slice(self) -> slice:
        """The slice of the vector that it fills."""
        return slice(self.start, self.stop)

    def read(self, vectors: Floats) -> Floats:
        """This field of one vector or of many, in its shape and in the game's own numbers."""
        part = vectors[..., self.slice] * self.scale
        return part.reshape(*vectors.shape[:-1], *self.shape)


class Layout(Mapping[str, Field]):
    """A mapping from names to the `Field`s of a flat vector, which lie in the order given.

    Attributes:
        size: the length of the vector.
        axis_sizes: the size of each axis that its fields name.
    """

    def __init__(self, **fields: Field) -> None:
        self._fields: dict[str, Field] = {}
        self.size = 0
        self.axis_sizes: dict[str, int] = {}
        for name, field in fields.items():
            self._fields[name] = dataclasses.replace(field, start=self.size)
            self.size += field.size
            for axis, size in zip(field.axes, field.shape, strict=False):
                if (known := self.axis_sizes.setdefault(axis, size)) != size:
                    raise ValueError(f"the axis {axis} has size {size} in {name}, but else {known}")

    def __getitem__(self, name: str) -> Field:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        parts = ", ".join(f"{name}[{field.start}:{field.stop}]" for name, field in self.items())
        return f"Layout({parts})"

    @property
    def low(self) -> Floats:
        """[D], the least value of each entry, as the vector holds it."""
        return self._per_entry([field.low / field.scale for field in self.values()])

    @property
    def high(self) -> Floats:
        """[D], the greatest value of each entry, as the vector holds it."""
        return self._per_entry([field.high / field.scale for field in self.values()])

    @functools.cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        return self.low, self.high

    def _per_entry(self, per_field: list[float]) -> Floats:
        return np.repeat(np.array(per_field, np.float32), [field.size for field in self.values()])


def for_each_seat(layout: Layout, num_players: int) -> Layout:
    """All seats' vectors, one after the other."""
    seats = range(num_players)
    return Layout(**{f"seat_{n}_{name}": field for n in seats for name, field in layout.items()})


def within_bounds(layout: Layout, vectors: Floats) -> Bools:
    low, high = layout._bounds
    return (low <= vectors) & (vectors <= high)


def checked_observations(layout: Layout, observations: Floats) -> Floats:
    """For code that indexes by what it reads in them, as a normalised one would mislead it."""
    array = np.asarray(observations)
    if array.shape[-1:] != (layout.size,):
        raise ValueError(
            f"observations must have {layout.size} entries each, not shape {array.shape}"
        )
    if array.dtype.kind not in "fiu" or not within_bounds(layout, array).all():
        raise ValueError("observations must be as the game gives them, within its layout's bounds")
    return array
