"""The network `entities`, written once for NumPy and for torch, whose layers the caller gives."""

import functools
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from array_api_compat import array_namespace

from runnerup.agents.structure.axes import Array, axes_of
from runnerup.agents.structure.inputs import entity_inputs
from runnerup.agents.structure.pointers import OUTLINES
from runnerup.envs.core.game import Game
from runnerup.envs.core.structure import SQUARES

MIXER, SCORER = "mixer", "scorer"
_NARROW = 12  # The encoding of a set that no move points at. Trained weights depend on it.

Layers: TypeAlias = Callable[[Array], Array]
Parts: TypeAlias = Mapping[str, Layers]


class Reading(NamedTuple):
    observations: Array
    summary: Array  # [N, S], for the actor and the critic.
    pointed: Array  # [N, E, W], the encodings of the entities that moves point at.


@functools.lru_cache(maxsize=64)
def sizes(game: Game, width: int) -> tuple[int, int, dict[str, tuple[int, int]]]:
    """The summary's, the actor's outputs', and each part's inputs and outputs."""
    axes, blank = axes_of(game), np.zeros((1, game.observation_size), np.float32)
    parts, summary = {}, axes.context_size
    for sort, inputs in entity_inputs(game, blank).items():
        units = width if sort in (axes.pointed, SQUARES) else _NARROW
        parts[_encoder(sort)] = inputs.shape[2], units
        summary += _pooled(game, sort, np.zeros((*inputs.shape[:2], units))).shape[1]
    if not axes.pointed:
        return summary, game.num_actions, parts
    scores = axes.score_shape[1] * (OUTLINES if axes.pointed == SQUARES else 1)
    parts |= {MIXER: (width, width), SCORER: (width, scores)}
    return summary, width + np.arange(game.num_actions)[_own_moves(game)].size, parts


def read(parts: Parts, game: Game, observations: Array) -> Reading:
    axes, xp = axes_of(game), array_namespace(observations)
    inputs = entity_inputs(game, observations)
    encoded = {sort: _relu(parts[_encoder(sort)](each)) for sort, each in inputs.items()}
    pooled = [_pooled(game, sort, each) for sort, each in encoded.items()]
    summary = xp.concat([axes.context(observations), *pooled], axis=1)
    return Reading(observations, summary, encoded.get(axes.pointed or ""))


def logits(parts: Parts, game: Game, reading: Reading, masks: Array, of_actor: Array) -> Array:
    """The actor gives a message for the entities, and then some moves' own logits."""
    axes = axes_of(game)
    if not axes.pointed:
        return of_actor
    width = reading.pointed.shape[2]
    message, own = of_actor[:, None, :width], of_actor[:, width:]
    scores = parts[SCORER](_relu(parts[MIXER](reading.pointed) + message))
    summed = axes.logits(scores, reading.observations, masks, by_outline=axes.pointed == SQUARES)
    if own.shape[1]:
        summed[:, _own_moves(game)] += own
    return summed


def _own_moves(game: Game) -> slice | list[int]:
    """Those that have a logit of their own: all that always mean the same, or that need one."""
    if game.structure.chosen_by:
        return []
    return slice(None) if len(game.player_counts) == 1 else axes_of(game).unpointed


def _pooled(game: Game, sort: str, encoded: Array) -> Array:
    xp, (rows, count, units) = array_namespace(encoded), encoded.shape
    total = xp.sum(encoded, axis=1)
    if sort == SQUARES:
        return total / count**0.5  # In a mean, what one move changes would be lost.
    # Where no set can change its size, the actor and the critic see each entity in its place.
    kept = count if len(game.player_counts) == 1 else 1
    return xp.concat([total / count, xp.reshape(encoded[:, :kept], (rows, kept * units))], axis=1)


def _encoder(sort: str) -> str:
    return f"encoder_{sort}"


def _relu(inputs: Array) -> Array:
    return np.maximum(inputs, 0, out=inputs) if isinstance(inputs, np.ndarray) else inputs.relu_()
