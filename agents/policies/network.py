"""A trained network of ReLU layers, run on NumPy alone."""

import dataclasses
import itertools
from typing import Any, Self

import numpy as np

from runnerup.agents.policies.kinds import kind_named
from runnerup.agents.policies.products import affine
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Json
from runnerup.envs.core.game import Game

# Far beyond what training reaches. A damaged weight near float32's limit would overflow in play.
LARGEST_WEIGHT = 1e12


@dataclasses.dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # [inputs, outputs]
    biases: Floats


@dataclasses.dataclass(frozen=True, eq=False)
class Network:
    policy: str  # The name of its kind.
    layers: list[Layer]

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any], kind: str, game: Game) -> Self:
        layers: list[Layer] = []
        width, outputs = kind_named(kind, game).sizes(game)
        for index in itertools.count():
            weights, biases = arrays.get(f"weights_{index}"), arrays.get(f"biases_{index}")
            if weights is None or biases is None:
                break
            if biases.ndim != 1 or weights.shape != (width, len(biases)):
                raise ValueError(f"layer {index} has shape {weights.shape}, but {width} inputs")
            for part in (weights, biases):
                check_weights(f"layer {index}", part)
            layers.append(Layer(weights, biases))
            width = len(biases)
        if not layers or width != outputs:
            raise ValueError(f"its layers don't end in {outputs} outputs")
        network = cls(kind, layers)
        checks.keys("the archive", arrays, network.arrays())
        return network

    def architecture(self) -> Json:
        hidden = [len(layer.biases) for layer in self.layers[:-1]]
        return {"policy": self.policy, "hidden_layers": hidden, "policy_kwargs": {}}

    def arrays(self) -> dict[str, Any]:
        return {
            f"{part}_{index}": getattr(layer, part)
            for index, layer in enumerate(self.layers)
            for part in ("weights", "biases")
        }

    def logits(self, game: Game, observations: Floats, masks: Bools) -> Floats:
        kind = kind_named(self.policy, game)
        if (len(self.layers[0].weights), len(self.layers[-1].biases)) != kind.sizes(game):
            raise ValueError(f"these weights were not trained for {game}")
        return kind.logits(self._run, game, observations)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _run(self, inputs: Floats) -> Floats:
        *hidden, last = self.layers
        with np.errstate(over="ignore", invalid="ignore"):
            for layer in hidden:
                inputs = affine(inputs, layer.weights, layer.biases)
                np.maximum(inputs, 0, out=inputs)
            outputs = affine(inputs, last.weights, last.biases).astype(np.float32)
        if not np.isfinite(outputs).all():
            raise ValueError("the network's outputs are not finite: its weights are far too large")
        return outputs


def check_weights(name: str, array: Any) -> None:
    if array.dtype.kind != "f" or not float(abs(array).max(initial=0)) <= LARGEST_WEIGHT:
        raise ValueError(
            f"{name} holds something other than finite numbers of at most {LARGEST_WEIGHT:g}"
        )
