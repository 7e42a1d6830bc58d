"""The layers of a trained network, on NumPy."""

import dataclasses
import functools
import itertools
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from runnerup.agents.policies.products import affine
from runnerup.base.arrays import Floats

# Far beyond what training reaches. A damaged weight near float32's limit would overflow in play.
LARGEST_WEIGHT = 1e12


@dataclasses.dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # [inputs, outputs]
    biases: Floats

    def __call__(self, inputs: Floats, floor: float = -np.inf) -> Floats:
        outputs = affine(inputs.reshape(-1, inputs.shape[-1]), self._stacked, floor)
        return outputs.reshape(*inputs.shape[:-1], len(self.biases))

    @functools.cached_property
    def _stacked(self) -> Floats:
        return np.ascontiguousarray(np.vstack([self.weights, self.biases]), np.float64)


@dataclasses.dataclass(frozen=True, eq=False)
class Gru:
    """As torch's: each layer gives the reset gate, the update gate and the candidate in turn."""

    of_inputs: Layer
    of_memory: Layer

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any], inputs: int) -> Self:
        width = arrays["gru_memory_biases_0"].size // 3
        (of_inputs,) = stored_layers(arrays, "gru_input_", inputs, 3 * width)
        (of_memory,) = stored_layers(arrays, "gru_memory_", width, 3 * width)
        return cls(of_inputs, of_memory)

    def arrays(self) -> dict[str, Any]:
        return arrays_of([self.of_inputs], "gru_input_") | arrays_of(
            [self.of_memory], "gru_memory_"
        )

    @property
    def width(self) -> int:
        return len(self.of_memory.weights)

    def __call__(self, inputs: Floats, memory: Floats) -> Floats:
        seen, recalled = (np.hsplit(x, 3) for x in (self.of_inputs(inputs), self.of_memory(memory)))
        reset, update = _sigmoid(seen[0] + recalled[0]), _sigmoid(seen[1] + recalled[1])
        updated: Floats = update * memory + (1 - update) * np.tanh(seen[2] + reset * recalled[2])
        return updated


def _sigmoid(inputs: Floats) -> Floats:
    outputs: Floats = (1 + np.tanh(inputs / 2)) / 2
    return outputs


def through(layers: Sequence[Layer], inputs: Floats) -> Floats:
    """With a ReLU between each two."""
    *hidden, last = layers
    for layer in hidden:
        inputs = layer(inputs, floor=0.0)
    return as_outputs(last(inputs))


def as_outputs(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        outputs = values.astype(np.float32, copy=False)
    if not np.isfinite(outputs).all():
        raise ValueError("the network's outputs are not finite: its weights are far too large")
    return outputs


def arrays_of(layers: Sequence[Layer], prefix: str) -> dict[str, Any]:
    return {
        f"{prefix}{part}_{index}": getattr(layer, part)
        for index, layer in enumerate(layers)
        for part in ("weights", "biases")
    }


def last_width(arrays: dict[str, Any]) -> int:
    """Of the actor's last hidden layer, or 0 if the arrays have none."""
    count = next(index for index in itertools.count() if f"biases_{index}" not in arrays)
    return int(arrays[f"biases_{count - 2}"].size) if count > 1 else 0


def stored_layers(arrays: dict[str, Any], prefix: str, inputs: int, outputs: int) -> list[Layer]:
    """The reverse of `arrays_of`."""
    layers: list[Layer] = []
    name, width = f"{prefix.replace('_', ' ')}layer", inputs
    for index in itertools.count():
        weights, biases = (arrays.get(f"{prefix}{part}_{index}") for part in ("weights", "biases"))
        if weights is None or biases is None:
            break
        if biases.ndim != 1 or weights.shape != (width, len(biases)):
            raise ValueError(f"{name} {index} has shape {weights.shape}, but {width} inputs")
        for part in (weights, biases):
            check_weights(f"{name} {index}", part)
        layers.append(Layer(weights, biases))
        width = len(biases)
    if not layers or width != outputs:
        raise ValueError(f"its {name}s don't end in {outputs} outputs")
    return layers


def check_weights(name: str, array: Any) -> None:
    if array.dtype.kind != "f" or not float(abs(array).max(initial=0)) <= LARGEST_WEIGHT:
        raise ValueError(
            f"{name} holds something other than finite numbers of at most {LARGEST_WEIGHT:g}"
        )
