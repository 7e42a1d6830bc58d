"""A trained policy of plain layers, run on NumPy alone."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np

from runnerup.agents.policies.agent import Objective
from runnerup.agents.policies.kinds import Kind, Seen, kind_named
from runnerup.agents.policies.layers import (
    Gru,
    Layer,
    arrays_of,
    last_width,
    stored_layers,
    through,
)
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Json
from runnerup.envs.core.game import Game

_CHUNK = 256  # Rows. The hidden layers of more would be fresh memory each time, which is slow.


@dataclasses.dataclass(frozen=True, eq=False)
class LayeredPolicy:
    """The actor's layers and the critic's read what its kind gives them, and then any memory."""

    policy: str  # The name of its kind.
    layers: Sequence[Layer]
    critic: Sequence[Layer] = ()
    objective: Objective | None = None
    gru: Gru | None = None
    parts: Mapping[str, Layer] = dataclasses.field(default_factory=dict)  # Its kind's own.

    @classmethod
    def from_arrays(
        cls, arrays: dict[str, Any], kind: str, game: Game, objective: Objective | None
    ) -> Self:
        inputs, outputs, summary, sizes = kind_named(kind, game).sizes(game, last_width(arrays))
        parts = {name: stored_layers(arrays, f"{name}_", *sizes[name])[0] for name in sizes}
        gru = Gru.from_arrays(arrays, summary) if "gru_memory_biases_0" in arrays else None
        memory = gru.width if gru else 0
        layers = stored_layers(arrays, "", inputs + memory, outputs)
        critic = stored_layers(arrays, "critic_", summary + memory, 1) if objective else []
        policy = cls(kind, layers, critic, objective, gru, parts)
        checks.keys("the archive", arrays, policy.arrays())
        return policy

    def architecture(self) -> Json:
        hidden = [len(layer.biases) for layer in self.layers[:-1]]
        return {"policy": self.policy, "hidden_layers": hidden, "policy_kwargs": {}}

    def arrays(self) -> dict[str, Any]:
        arrays = arrays_of(self.layers, "") | arrays_of(self.critic, "critic_")
        for name, part in self.parts.items():
            arrays |= arrays_of([part], f"{name}_")
        return arrays | (self.gru.arrays() if self.gru else {})

    @property
    def memory_size(self) -> int:
        return self.gru.width if self.gru else 0

    def first_memory(self, rows: int, rng: np.random.Generator) -> Floats:
        return np.zeros((rows, self.memory_size), np.float32)

    def remember(self, game: Game, observations: Floats, memory: Floats) -> Floats:
        assert self.gru
        return self.gru(self._summary(game, observations), memory)

    def logits(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        kind, actor = self._kind(game), functools.partial(through, self.layers)

        def of_rows(rows: slice) -> Floats:
            seen = Seen(game, observations[rows], self.parts)
            return kind.logits(actor, seen, masks[rows], memory[rows])

        return _in_chunks(of_rows, len(observations))

    def values(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        return through(self.critic, np.hstack([self._summary(game, observations), memory]))[:, 0]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _summary(self, game: Game, observations: Floats) -> Floats:
        kind = self._kind(game)
        return _in_chunks(
            lambda rows: kind.summary(Seen(game, observations[rows], self.parts)), len(observations)
        )

    def _kind(self, game: Game) -> Kind:
        kind, first, last = kind_named(self.policy, game), self.layers[0], self.layers[-1]
        parts = {name: part.weights.shape for name, part in self.parts.items()}
        own = len(first.weights) - self.memory_size, len(last.biases), parts
        wanted = kind.sizes(game, len(last.weights))
        if own != (wanted.inputs, wanted.outputs, wanted.parts):
            raise ValueError(f"these weights were not trained for {game}")
        return kind


def _in_chunks(compute: Callable[[slice], Floats], count: int) -> Floats:
    if count <= _CHUNK:
        return compute(slice(None))
    return np.concatenate([compute(slice(at, at + _CHUNK)) for at in range(0, count, _CHUNK)])
