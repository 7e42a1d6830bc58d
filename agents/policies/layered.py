"""A trained policy of plain layers, run on NumPy alone."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from runnerup.agents.policies.agent import Objective
from runnerup.agents.policies.kinds import Kind, kind_named
from runnerup.agents.policies.layers import Gru, Layer, arrays_of, stored_layers, through
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Json
from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True, eq=False)
class LayeredPolicy:
    """The actor's layers and the critic's read what its kind gives them, and then any memory."""

    policy: str  # The name of its kind.
    layers: Sequence[Layer]
    critic: Sequence[Layer] = ()
    objective: Objective | None = None
    gru: Gru | None = None

    @classmethod
    def from_arrays(
        cls, arrays: dict[str, Any], kind: str, game: Game, objective: Objective | None
    ) -> Self:
        inputs, outputs, summary = kind_named(kind, game).sizes(game)
        gru = Gru.from_arrays(arrays, summary) if "gru_memory_biases_0" in arrays else None
        memory = gru.width if gru else 0
        layers = stored_layers(arrays, "", inputs + memory, outputs)
        critic = stored_layers(arrays, "critic_", summary + memory, 1) if objective else []
        policy = cls(kind, layers, critic, objective, gru)
        checks.keys("the archive", arrays, policy.arrays())
        return policy

    def architecture(self) -> Json:
        hidden = [len(layer.biases) for layer in self.layers[:-1]]
        return {"policy": self.policy, "hidden_layers": hidden, "policy_kwargs": {}}

    def arrays(self) -> dict[str, Any]:
        recurrent = self.gru.arrays() if self.gru else {}
        return arrays_of(self.layers, "") | arrays_of(self.critic, "critic_") | recurrent

    @property
    def memory_size(self) -> int:
        return self.gru.width if self.gru else 0

    def remember(self, game: Game, observations: Floats, memory: Floats) -> Floats:
        assert self.gru
        return self.gru(self._kind(game).summary(game, observations), memory)

    def logits(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        actor = functools.partial(through, self.layers)
        return self._kind(game).logits(actor, game, observations, memory)

    def values(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        summary = self._kind(game).summary(game, observations)
        return through(self.critic, np.hstack([summary, memory]))[:, 0]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _kind(self, game: Game) -> Kind:
        kind, inputs = kind_named(self.policy, game), len(self.layers[0].weights)
        if (inputs - self.memory_size, len(self.layers[-1].biases)) != kind.sizes(game)[:2]:
            raise ValueError(f"these weights were not trained for {game}")
        return kind
