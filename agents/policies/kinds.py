"""The kinds of policy that run on NumPy alone: what their layers read, and what they give."""

import dataclasses
from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np

from runnerup.agents.baselines import baselines_of
from runnerup.agents.policies.features import Features, described
from runnerup.agents.policies.layers import as_outputs
from runnerup.agents.structure import network
from runnerup.agents.structure.network import Layers, Parts
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats
from runnerup.envs.core.game import Game

FLAT, ENTITIES = "flat", "entities"


class Sizes(NamedTuple):
    """Without any memory."""

    inputs: int  # Of the actor.
    outputs: int
    summary: int
    parts: Mapping[str, tuple[int, int]] = {}  # The inputs and outputs of each further layer.


class Seen(NamedTuple):
    game: Game
    observations: Floats
    parts: Parts


class Kind(Protocol):
    def sizes(self, game: Game, width: int) -> Sizes:
        """`width` is that of the last hidden layer."""

    def logits(self, actor: Layers, seen: Seen, masks: Bools, memory: Floats) -> Floats:
        """[N, A]"""

    def summary(self, seen: Seen) -> Floats:
        """Of each whole position, for the critic and the memory."""


class Flat:
    """From the observation to a logit for each action."""

    def sizes(self, game: Game, width: int) -> Sizes:
        return Sizes(game.observation_size, game.num_actions, game.observation_size)

    def logits(self, actor: Layers, seen: Seen, masks: Bools, memory: Floats) -> Floats:
        logits: Floats = actor(np.hstack([seen.observations, memory]))
        return logits

    def summary(self, seen: Seen) -> Floats:
        return seen.observations


class OverEntities:
    """From the entities that a game declares to the logits of the moves that point at them."""

    def sizes(self, game: Game, width: int) -> Sizes:
        summary, outputs, parts = network.sizes(game, width)
        return Sizes(summary, outputs, summary, parts)

    def logits(self, actor: Layers, seen: Seen, masks: Bools, memory: Floats) -> Floats:
        reading = network.read(seen.parts, seen.game, seen.observations)
        of_actor = actor(np.hstack([reading.summary, memory]))
        return as_outputs(network.logits(seen.parts, seen.game, reading, masks, of_actor))

    def summary(self, seen: Seen) -> Floats:
        summary: Floats = network.read(seen.parts, seen.game, seen.observations).summary
        return summary


@dataclasses.dataclass(frozen=True)
class OverFeatures:
    """From each group of a game's features to its actions' logits."""

    features: Features

    def sizes(self, game: Game, width: int) -> Sizes:
        return Sizes(self.features.size, self.features.actions_per_group, 2 * self.features.size)

    def logits(self, actor: Layers, seen: Seen, masks: Bools, memory: Floats) -> Floats:
        actions, values = described(self.features, seen.game, seen.observations)
        rows, groups = np.nonzero((actions >= 0).any(axis=2))
        # The -1 of no action goes to a spare last column.
        logits = np.full((len(actions), seen.game.num_actions + 1), -np.inf, np.float32)
        inputs = np.hstack([values[rows, groups], memory[rows]], dtype=np.float64)
        logits[rows[:, None], actions[rows, groups]] = actor(inputs)
        return logits[:, :-1]

    def summary(self, seen: Seen) -> Floats:
        """The first group, and the mean of those that list an action."""
        actions, values = described(self.features, seen.game, seen.observations)
        used = (actions >= 0).any(axis=2).sum(axis=1, keepdims=True, dtype=np.float32)
        return np.hstack([values[:, 0], values.sum(axis=1) / used.clip(min=1)])


def kinds_in(game: Game) -> dict[str, Kind]:
    offered = baselines_of(game).features
    own = {name: OverFeatures(features) for name, features in offered.items()}
    return {FLAT: Flat(), ENTITIES: OverEntities(), **own}


def free_options(name: object, game: Game) -> tuple[str, ...]:
    """Those that a policy of this kind plays at any value, whatever it was trained on."""
    features = baselines_of(game).features.get(str(name))
    return features.any_options if features else ()


def fits_both(name: object, game: Game, other: Game) -> bool:
    """Whether one set of weights of this kind plays two games that differ in their players."""
    if isinstance(kinds_in(game).get(str(name)), OverEntities):
        return network.sizes(game, 1) == network.sizes(other, 1)
    return "num_players" in free_options(name, game)


def kind_named(name: object, game: Game) -> Kind:
    kinds = kinds_in(game)
    return kinds[checks.one_of(f"{game.name} policy", name, kinds)]
