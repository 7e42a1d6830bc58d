"""A layered network whose actor and critic also read a GRU's memory of the seat's decisions."""

import dataclasses
from typing import Any

import torch
from torch import Tensor, nn

from runnerup.agents.policies.agent import Objective, Policy
from runnerup.agents.policies.kinds import kind_named
from runnerup.agents.policies.layered import LayeredPolicy
from runnerup.agents.policies.layers import Gru
from runnerup.envs.core.game import Game
from runnerup.train.networks.catalogue import layered_network
from runnerup.train.networks.layered import exported, load_layer, perceptron
from runnerup.train.networks.network import Network


class RecurrentNetwork(Network):
    """With a `memory_size` of 0 it is the plain network, so that memory can be ablated."""

    def __init__(
        self, game: Game, policy: str, hidden_layers: list[int], memory_size: int, centralised: bool
    ) -> None:
        super().__init__(game)
        summary_size = kind_named(policy, game).sizes(game, hidden_layers[-1]).summary
        self.body = layered_network(game, policy, hidden_layers, memory_size)
        self.gru = nn.GRU(summary_size, memory_size, batch_first=True) if memory_size else None
        self.is_centralised = centralised
        if centralised:
            inputs = summary_size + memory_size + game.state_layout.size
            self.body.critic = perceptron(inputs, hidden_layers, 1, last_gain=1)

    def forward(  # type: ignore[override]
        self,
        observations: Tensor,
        masks: Tensor,
        global_states: Tensor | None,
        steps: Tensor,
        memory: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The logits, values and memories of T decisions, in B trajectories that lie end to end.

        `steps` [B, L] says which steps each trajectory has, and `memory` [B, H] precedes them.
        """
        reading = self.body.read(observations)
        summary = self.body.summary(reading)
        if self.gru:
            sequences = summary.new_zeros(*steps.shape, summary.shape[1]).index_put(
                (steps,), summary
            )
            memory = self.gru(sequences, memory[None])[0][steps]
        else:
            memory = summary[:, :0]
        known = [summary, memory] if global_states is None else [summary, memory, global_states]
        values = self.body.critic(torch.hstack(known))[:, 0]
        return self.body.logits(reading, masks, memory), values, memory

    def start_from(self, trained: Policy) -> None:
        assert isinstance(trained, LayeredPolicy)
        if trained.memory_size != (self.gru.hidden_size if self.gru else 0):
            raise ValueError(f"to start from this init, set memory_size={trained.memory_size}")
        objective = None if self.is_centralised else trained.objective
        self.body.objective = self.objective
        self.body.start_from(dataclasses.replace(trained, gru=None, objective=objective))
        if trained.gru:
            for own, layer in zip(self._gates(), vars(trained.gru).values(), strict=True):
                load_layer(*own, layer)

    def _export(self, objective: Objective | None) -> LayeredPolicy:
        """A centralised critic reads what no player may know, so it stays behind."""
        body = self.body._export(None if self.is_centralised else objective)  # noqa: SLF001
        gru = Gru(*(exported(*each) for each in self._gates())) if self.gru else None
        return dataclasses.replace(body, gru=gru)

    def _gates(self) -> list[tuple[Tensor, Tensor]]:
        gru: Any = self.gru
        return [(gru.weight_ih_l0, gru.bias_ih_l0), (gru.weight_hh_l0, gru.bias_hh_l0)]
