"""What a game may declare about its axes and its actions, for networks that know no rules."""

import dataclasses
from collections.abc import Callable
from typing import Any

GRID = "row", "column"
SQUARES = "grid"  # As the name of a sort of entity.
SEAT = "seat"
SEAT_NUMBER = "seat_number"


@dataclasses.dataclass(frozen=True, kw_only=True)
class Structure:
    """How a game's observation and actions are built, as its attribute `structure`.

    It refers to the `axes` of the observation's fields. Four names have a fixed meaning: `row` and
    `column` are a grid, `seat` lists the seats from one's own on and then any dummy players, and
    `seat_number` the seats from 0 on. Trained weights depend on it, so keep a released one.

    Attributes:
        sets: the axes that list things of one sort, one's own first if there is such a one. No
            others but `seat_number` may change their size with the number of players.
        points_at: the axes of the array whose cells the moves point at. Its squares are scored if
            it has `row` and `column`, and else the entities of the first set among them.
        marks: a function of the game that gives booleans [moves, *those axes' sizes], which are
            true for the cells that each move points at. By default move i points at cell i.
        chosen_by: a field, if what a move points at depends on the observation. The moves then
            come in equal runs, one for each entry of that field. The marks are [values, moves of
            a run, ...], and the entry's value picks among them. Each legal move must point.
    """

    sets: tuple[str, ...] = ()
    points_at: tuple[str, ...] = ()
    marks: Callable[[Any], Any] | None = None
    chosen_by: str | None = None

    def __post_init__(self) -> None:
        for name in ("sets", "points_at"):
            object.__setattr__(self, name, checked_axes(name, getattr(self, name)))
        if SQUARES in self.sets:
            raise ValueError(f"the name {SQUARES} is kept for the squares, so no set may have it")
        if self.marks is not None and not (callable(self.marks) and self.points_at):
            raise ValueError("marks must be a function of the game, and needs points_at")
        if self.chosen_by is not None and self.marks is None:
            raise ValueError("chosen_by picks among marks, so it needs them")


def _is_name(axis: object) -> bool:
    return isinstance(axis, str) and axis.isidentifier()


def checked_axes(name: str, axes: object) -> tuple[str, ...]:
    if not (isinstance(axes, tuple | list) and all(map(_is_name, axes))):
        raise ValueError(f"{name} must be a tuple of names, such as ('seat',), not {axes!r}")
    if len(set(axes)) < len(axes):
        raise ValueError(f"{name} must be different names, not {axes!r}")
    return tuple(axes)
