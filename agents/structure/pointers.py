"""From the scores of entities to the logits of the moves that point at them."""

import functools
import math
from typing import Any

import numpy as np
from array_api_compat import array_namespace, device

from runnerup.base import checks
from runnerup.base.arrays import Bools, Ints
from runnerup.envs.core.game import Game
from runnerup.envs.core.structure import GRID, SQUARES

OUTLINES = 16


class Pointers:
    """Its tables are [values, moves of a run, K]: up to K indices into one row's flat scores.

    What is left over points at a zero after those scores, and so does all of the last value's.
    """

    def __init__(self, game: Game) -> None:
        structure, layout = game.structure, game.observation_layout
        axes, sizes = structure.points_at, layout.axis_sizes
        first_set = next((axis for axis in axes if axis in structure.sets), None)
        self.entities = SQUARES if {*GRID} <= {*axes} else first_set
        if self.entities is None:
            raise ValueError(f"{game.name}'s points_at need one of its sets, or row and column")
        leading = GRID if self.entities == SQUARES else (self.entities,)
        count = math.prod(sizes[axis] for axis in leading)
        self.score_shape = count, math.prod(sizes[axis] for axis in axes) // count

        self._moves, self._chooser = game.wait_action, None
        if structure.chosen_by is not None:
            self._chooser = layout[checks.one_of("chosen_by", structure.chosen_by, layout)]
        places = [2 + axes.index(axis) for axis in leading]
        self.marks = np.moveaxis(self._declared(game), places, range(2, 2 + len(places)))
        points = self.marks.reshape(*self.marks.shape[:2], -1).any(axis=(0, 2))
        self.unpointed: list[int] = np.flatnonzero(~np.resize(points, self._moves)).tolist()

    def logits(self, scores: Any, observations: Any, masks: Any, by_outline: bool) -> Any:
        xp, place = array_namespace(scores), device(scores)
        count, each = self.score_shape
        wanted = len(masks), count, each * (OUTLINES if by_outline else 1)
        if tuple(scores.shape) != wanted:
            raise ValueError(f"scores must have the shape {wanted}, not {tuple(scores.shape)}")
        table = xp.asarray(self._by_outline if by_outline else self._plain, device=place)
        rows, moves = xp.nonzero(masks[:, : self._moves])
        entries = moves if self._chooser is None else self._entries(observations, rows, moves)
        cells = xp.take(xp.reshape(table, (-1, table.shape[2])), entries, axis=0)

        flat = xp.reshape(scores, (len(scores), wanted[1] * wanted[2]))
        flat = xp.concat([flat, xp.zeros_like(flat[:, :1])], axis=1)
        cells += flat.shape[1] * rows[:, None]
        pointed_at = xp.take(xp.reshape(flat, (-1,)), xp.reshape(cells, (-1,)))
        logits = xp.zeros(masks.shape, dtype=scores.dtype, device=place)
        logits[rows, moves] = xp.sum(xp.reshape(pointed_at, cells.shape), axis=1)
        return logits

    def _entries(self, observations: Any, rows: Any, moves: Any) -> Any:
        """Each move's row of the flattened table."""
        assert self._chooser
        xp, (count, length) = array_namespace(observations), self.marks.shape[:2]
        values = xp.round(observations[:, self._chooser.slice] * self._chooser.scale)
        values = xp.astype(xp.where((values >= 0) & (values < count), values, count), xp.int64)
        return values[rows, moves // length] * length + moves % length

    def _declared(self, game: Game) -> Bools:
        """[values, moves of a run, *cells]"""
        structure, sizes = game.structure, game.observation_layout.axis_sizes
        cells = tuple(sizes[axis] for axis in structure.points_at)
        if structure.marks is None:
            if math.prod(cells) > self._moves:
                raise ValueError(
                    f"{game.name} has fewer moves than its points_at have cells, so it needs marks"
                )
            return np.eye(self._moves, math.prod(cells), dtype=np.bool_).reshape(1, -1, *cells)
        marks = np.asarray(structure.marks(game))
        runs: tuple[int, ...] = (self._moves,)
        if self._chooser is not None:
            length, left_over = divmod(self._moves, self._chooser.size)
            if left_over:
                raise ValueError(f"{game.name}'s moves make no equal run for each of chosen_by")
            runs = int(self._chooser.high) + 1, length
        if marks.shape != (*runs, *cells) or not np.isin(marks, [0, 1]).all():
            shape = [*runs, *cells]
            raise ValueError(f"{game.name}'s marks must be booleans {shape}, not {marks.shape}")
        return marks.astype(np.bool_).reshape(-1, runs[-1], *cells)

    @functools.cached_property
    def _plain(self) -> Ints:
        return _table(self.marks, np.zeros_like(self.marks, np.uint8), 1)

    @functools.cached_property
    def _by_outline(self) -> Ints:
        if self.entities != SQUARES:
            raise ValueError("by_outline is for moves that point at the squares of a grid")
        marks = self.marks.astype(np.uint8)
        outlines = np.zeros_like(marks)
        outlines[:, :, 1:] += marks[:, :, :-1]
        outlines[:, :, :-1] += 2 * marks[:, :, 1:]
        outlines[:, :, :, 1:] += 4 * marks[:, :, :, :-1]
        outlines[:, :, :, :-1] += 8 * marks[:, :, :, 1:]
        return _table(self.marks, outlines, OUTLINES)


def _table(marks: Bools, roles: Any, count: int) -> Ints:
    """Each cell has `count` scores, and `roles` says which of them a mark reads."""
    marks, roles = (each.reshape(*marks.shape[:2], -1) for each in (marks, roles))
    values, moves, cells = np.nonzero(marks)
    slots = marks.cumsum(axis=2, dtype=np.int32)[values, moves, cells] - 1
    shape = len(marks) + 1, marks.shape[1], slots.max(initial=0) + 1
    table = np.full(shape, marks.shape[2] * count)
    table[values, moves, slots] = cells * count + roles[values, moves, cells]
    return table
