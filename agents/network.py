"""A trained policy, run on NumPy alone."""

import dataclasses

import numpy as np

from runnerup.envs.core.arrays import Floats, Ints
from runnerup.envs.core.view import View


@dataclasses.dataclass(frozen=True, eq=False)
class Layer:
    weights: Floats  # [inputs, outputs]
    biases: Floats


class NetworkAgent:
    """Plays the legal action that a stack of layers, with ReLU between them, scores highest."""

    def __init__(self, layers: list[Layer]) -> None:
        self.layers = layers

    def act(self, view: View) -> Ints:
        actions: Ints = view.masks.argmax(axis=1)
        has_choice = view.masks.sum(axis=1) > 1
        if has_choice.any():
            logits = self.logits(view.observations[has_choice])
            actions[has_choice] = np.where(view.masks[has_choice], logits, -np.inf).argmax(axis=1)
        return actions

    def logits(self, observations: Floats) -> Floats:
        *hidden, last = self.layers
        for layer in hidden:
            observations = np.maximum(observations @ layer.weights + layer.biases, 0)
        return observations @ last.weights + last.biases
