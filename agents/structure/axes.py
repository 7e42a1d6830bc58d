"""A game's observations as a context, entities and a grid, and its actions as pointers at those."""

import functools
import math
from typing import Any, TypeAlias

import numpy as np
from array_api_compat import array_namespace, device

from runnerup.agents.structure.pointers import Pointers
from runnerup.base import checks
from runnerup.envs.core.game import Game, require_game
from runnerup.envs.core.layout import Field
from runnerup.envs.core.structure import GRID, SEAT_NUMBER, Structure

Array: TypeAlias = Any  # Of NumPy or of torch.


class Axes:
    """Reads batches of observations by a game's [structure](networks.md#a-games-structure).

    Its methods take NumPy arrays or torch tensors, and return the same. Numbers keep the
    observation's scale. No width depends on the size of a set, but R if moves point at two.

    Attributes:
        sizes: the size of each axis, by its name.
        sets: the axes that list entities.
        pointed: the entities that moves point at: a set's name, `"grid"`, or None.
        score_shape: (E, R), the number of those entities, and how many scores each needs: one for
            each cell of the other axes that moves point at.
        unpointed: the moves that point at nothing.
        context_size: C, the width of `context`.
        entity_sizes: F, the width of `entities`, for each set.
        channels: the number of planes of `grid`, or 0 if the game has none.
    """

    def __init__(self, game: Game) -> None:
        if not isinstance(structure := game.structure, Structure):
            raise ValueError(
                f"{game.name}'s structure must be a Structure, not {checks.shown(structure)}: "
                "if that attribute means something else, rename it"
            )
        self._layout, self._most_players = game.observation_layout, game.player_counts[-1]
        self.sizes, self.sets = game.observation_layout.axis_sizes, structure.sets
        for axis in (*structure.sets, *structure.points_at):
            if axis not in self.sizes:
                raise checks.unknown(f"axis of {game.name}'s observation", axis, self.sizes)

        self._pointers = Pointers(game) if structure.points_at else None
        self.pointed = self._pointers.entities if self._pointers else None
        self.score_shape = self._pointers.score_shape if self._pointers else (0, 0)
        self.unpointed = self._pointers.unpointed if self._pointers else [*range(game.wait_action)]
        blank = np.zeros((1, game.observation_size), np.float32)
        self.context_size: int = self.context(blank).shape[1]
        self.entity_sizes = {axis: self.entities(blank, axis).shape[2] for axis in self.sets}
        self.channels: int = self.grid(blank).shape[1] if self._having(*GRID) else 0

    def context(self, observations: Array) -> Array:
        """[N, C], the fields that have no set's axis. `seat_number` is padded with zeros."""
        xp, parts = array_namespace(observations), [self._checked(observations)[:, :0]]
        for field in self._layout.values():
            if not {*field.axes} & {*self.sets}:
                parts.append(self._arranged(observations, field))
        return xp.concat(parts, axis=1)

    def entities(self, observations: Array, axis: str) -> Array:
        """[N, E, F], each entity's entries of the fields that have this axis.

        Along another set's axis it gets the first entry, and the mean of the rest. Its last number
        is 1 for the first entity, which is one's own.
        """
        xp, axis = array_namespace(observations), checks.one_of("set", axis, self.sets)
        parts = [self._arranged(observations, field, axis) for field in self._having(axis)]
        is_first = xp.zeros_like(parts[0][:, :, :1])
        is_first[:, 0] = 1
        return xp.concat([*parts, is_first], axis=2)

    def grid(self, observations: Array) -> Array:
        """[N, channels, rows, columns], the fields that have the axes `row` and `column`.

        Where each entity of a set has a grid, it is that of the first, which is one's own.
        """
        if not (fields := self._having(*GRID)):
            raise ValueError("no field of this game has the axes row and column")
        xp = array_namespace(observations)
        parts = [self._arranged(observations, field, *GRID) for field in fields]
        return xp.moveaxis(xp.concat(parts, axis=3), 3, 1)

    def logits(
        self, scores: Array, observations: Array, masks: Array, *, by_outline: bool = False
    ) -> Array:
        """[N, A]: for each legal move the sum of the scores that it points at, and else 0.

        `scores` are [N, E, R], and a grid's entities are its squares, row by row. With `by_outline`
        they are [N, E, 16 R], and a square has other scores for each way in which a move can also
        point at its four neighbours.
        """
        if self._pointers is None:
            raise ValueError("this game's structure doesn't say what its moves point at")
        return self._pointers.logits(scores, self._checked(observations), masks, by_outline)

    def _checked(self, observations: Array) -> Array:
        if tuple(observations.shape[1:]) != (self._layout.size,):
            raise ValueError(
                f"observations must be [N, {self._layout.size}], not {tuple(observations.shape)}"
            )
        return observations

    def _having(self, *axes: str) -> list[Field]:
        return [field for field in self._layout.values() if {*axes} <= {*field.axes}]

    def _arranged(self, observations: Array, field: Field, *leading: str) -> Array:
        """[N, *the leading axes, all else]"""
        xp = array_namespace(observations)
        entries = self._checked(observations)[:, field.slice]
        part = xp.reshape(entries, (len(entries), *field.shape))
        for at, axis in enumerate(field.axes, start=1):
            if axis == SEAT_NUMBER and axis not in leading:
                part = _padded(part, at, self._most_players)
            elif axis in self.sets and axis not in leading:
                first = part[*(slice(None),) * at, :1]
                part = first if leading == GRID else _with_the_rest(first, part, at)
        places = tuple(1 + field.axes.index(axis) for axis in leading)
        part = xp.moveaxis(part, places, tuple(range(1, 1 + len(places))))
        kept = 1 + len(places)
        return xp.reshape(part, (*part.shape[:kept], math.prod(part.shape[kept:])))


@functools.lru_cache(maxsize=64)
def _axes_of(game: Game) -> Axes:
    return Axes(game)


def axes_of(game: Game) -> Axes:
    """The game's `Axes`. They are cached, so a network may ask for them at every call."""
    require_game(game)
    return _axes_of(game)


def _padded(part: Array, at: int, size: int) -> Array:
    xp, shape = array_namespace(part), [*part.shape]
    shape[at] = size - shape[at]
    return xp.concat([part, xp.zeros(tuple(shape), dtype=part.dtype, device=device(part))], axis=at)


def _with_the_rest(first: Array, part: Array, at: int) -> Array:
    xp, rest = array_namespace(part), part[*(slice(None),) * at, 1:]
    mean = xp.sum(rest, axis=at, keepdims=True) / max(rest.shape[at], 1)
    return xp.concat([first, mean], axis=at)
