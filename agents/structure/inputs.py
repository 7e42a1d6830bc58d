"""What the network `entities` reads of each sort of entity. None of it is learnt."""

import functools

import numpy as np
from array_api_compat import array_namespace, device

from runnerup.agents.structure.axes import Array, axes_of
from runnerup.base.arrays import Ints
from runnerup.envs.core.game import Game
from runnerup.envs.core.structure import SQUARES

# Trained weights depend on these.
_REACH = 2  # A square reads this far in each direction.
_RANKS = 0, 1, 2, -1
_STEEPNESS = 4  # Of the soft clipping, in the observation's scale.


def entity_inputs(game: Game, observations: Array) -> dict[str, Array]:
    """[N, E, F] for each set, and for the squares of any grid."""
    axes, xp = axes_of(game), array_namespace(observations)
    inputs = {}
    for axis in axes.sets:
        own = axes.entities(observations, axis)
        inputs[axis] = xp.concat([own, *_gaps(game, observations, axis), _places(own)], axis=2)
    if axes.channels:
        inputs[SQUARES] = _surroundings(axes.grid(observations))
    return inputs


def _places(entities: Array) -> Array:
    """From 0 towards 1 along the set, so that its order shows, such as that of the turns."""
    xp, (rows, count, _) = array_namespace(entities), entities.shape
    places = xp.arange(count, dtype=entities.dtype, device=device(entities)) / count
    return xp.broadcast_to(places[:, None], (rows, count, 1))


def _gaps(game: Game, observations: Array, axis: str) -> list[Array]:
    """How far each of an entity's numbers is above one's own, and above the others' by rank."""
    xp, fields = array_namespace(observations), game.observation_layout.values()
    numbers = [field for field in fields if field.axes == (axis,) and field.high - field.low > 1]
    if not numbers:
        return []
    values = xp.stack([observations[:, field.slice] for field in numbers], axis=2)
    ranked, last = xp.sort(values, axis=1, descending=True, stable=False), values.shape[1] - 1
    gaps = [values - values[:, :1]]
    for rank in _RANKS:
        at = max(last - 1 if rank < 0 else min(rank, last - 1), 0)
        upper, lower = ranked[:, at, None], ranked[:, min(at + 1, last), None]
        # Among the others, an entity at or above a rank finds the next one down there.
        gaps.append(values - xp.where(values >= upper, lower, upper))
    joined = _STEEPNESS * xp.concat(gaps, axis=2)
    return [joined / xp.sqrt(joined * joined + 1)]


def _surroundings(grid: Array) -> Array:
    """[N, squares, F]: the planes around each square, and which of those lines are off the grid."""
    xp, (count, channels, rows, columns) = array_namespace(grid), grid.shape
    index = _surroundings_index(channels, rows, columns)
    flat = xp.reshape(grid, (count, channels * rows * columns))
    flat = xp.concat([flat, xp.zeros_like(flat[:, :1]), xp.ones_like(flat[:, :1])], axis=1)
    taken = xp.take(flat, xp.asarray(index.ravel(), device=device(grid)), axis=1)
    return xp.reshape(taken, (count, *index.shape))


@functools.cache
def _surroundings_index(channels: int, rows: int, columns: int) -> Ints:
    """Into the flat planes, which a 0 and a 1 follow."""
    zero, side = channels * rows * columns, 2 * _REACH + 1
    planes = np.arange(zero).reshape(channels, rows, columns).transpose(1, 2, 0)
    padded = np.pad(planes, [(_REACH, _REACH)] * 2 + [(0, 0)], constant_values=zero)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (side, side), axis=(0, 1))
    cross = np.concatenate([windows[:, :, 0, _REACH], windows[:, :, 0, :, _REACH]], axis=2)
    outside = zero + (np.delete(cross, [_REACH, side + _REACH], axis=2) == zero)
    return np.hstack([windows.reshape(rows * columns, -1), outside.reshape(rows * columns, -1)])
