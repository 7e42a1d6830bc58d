"""The network `entities` on torch."""

import torch
from torch import Tensor

from runnerup.agents.structure import network
from runnerup.agents.structure.network import Reading
from runnerup.train.networks.layered import LayeredNetwork


class EntityNetwork(LayeredNetwork[Reading]):
    def read(self, observations: Tensor) -> Reading:
        return network.read(self.parts, self.game, observations)

    def summary(self, reading: Reading) -> Tensor:
        summary: Tensor = reading.summary
        return summary

    def logits(self, reading: Reading, masks: Tensor, memory: Tensor | None = None) -> Tensor:
        inputs = reading.summary if memory is None else torch.hstack([reading.summary, memory])
        logits: Tensor = network.logits(self.parts, self.game, reading, masks, self.actor(inputs))
        return logits
