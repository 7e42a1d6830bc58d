"""The kinds of policy that run on NumPy alone: what their layers read, and what they give."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np

from runnerup.agents.baselines import baselines_of
from runnerup.agents.policies.features import Features, described
from runnerup.base import checks
from runnerup.base.arrays import Floats
from runnerup.envs.core.game import Game

FLAT = "flat"
_Layers: TypeAlias = Callable[[Floats], Floats]


class Sizes(NamedTuple):
    """Without any memory."""

    inputs: int  # Of the actor.
    outputs: int
    summary: int


class Kind(Protocol):
    def sizes(self, game: Game) -> Sizes: ...

    def logits(self, actor: _Layers, game: Game, observations: Floats, memory: Floats) -> Floats:
        """[N, A]"""

    def summary(self, game: Game, observations: Floats) -> Floats:
        """Of each whole position, for the critic and the memory."""


class Flat:
    """From the observation to a logit for each action."""

    def sizes(self, game: Game) -> Sizes:
        return Sizes(game.observation_size, game.num_actions, game.observation_size)

    def logits(self, actor: _Layers, game: Game, observations: Floats, memory: Floats) -> Floats:
        return actor(np.hstack([observations, memory]))

    def summary(self, game: Game, observations: Floats) -> Floats:
        return observations


@dataclasses.dataclass(frozen=True)
class OverFeatures:
    """From each group of a game's features to its actions' logits."""

    features: Features

    def sizes(self, game: Game) -> Sizes:
        return Sizes(self.features.size, self.features.actions_per_group, 2 * self.features.size)

    def logits(self, actor: _Layers, game: Game, observations: Floats, memory: Floats) -> Floats:
        actions, values = described(self.features, game, observations)
        rows, groups = np.nonzero((actions >= 0).any(axis=2))
        # The -1 of no action goes to a spare last column.
        logits = np.full((len(actions), game.num_actions + 1), -np.inf, np.float32)
        inputs = np.hstack([values[rows, groups], memory[rows]])
        logits[rows[:, None], actions[rows, groups]] = actor(inputs)
        return logits[:, :-1]

    def summary(self, game: Game, observations: Floats) -> Floats:
        """The first group, and the mean of those that list an action."""
        actions, values = described(self.features, game, observations)
        used = (actions >= 0).any(axis=2).sum(axis=1, keepdims=True, dtype=np.float32)
        return np.hstack([values[:, 0], values.sum(axis=1) / used.clip(min=1)])


def kinds_in(game: Game) -> dict[str, Kind]:
    offered = baselines_of(game).features
    return {FLAT: Flat(), **{name: OverFeatures(features) for name, features in offered.items()}}


def free_options(name: object, game: Game) -> tuple[str, ...]:
    """Those that a policy of this kind plays at any value, whatever it was trained on."""
    features = baselines_of(game).features.get(str(name))
    return features.any_options if features else ()


def kind_named(name: object, game: Game) -> Kind:
    kinds = kinds_in(game)
    return kinds[checks.one_of(f"{game.name} policy", name, kinds)]
