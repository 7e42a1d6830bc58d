"""A set network and a convolutional one, on what a game declares. From this folder:

runnerup train why_first --set policy=structured_networks:DeepSet --set player_counts=2,4,6
runnerup train second_chance --set policy=structured_networks:Convolutional --set hidden_layers=16
"""

import torch
from torch import Tensor, nn

import runnerup


class DeepSet(nn.Module):
    """For a game whose moves all point at a set, with any number of players."""

    def __init__(self, game: runnerup.Game, hidden_layers: list[int]) -> None:
        super().__init__()
        self.game, axes, width = game, runnerup.axes_of(game), hidden_layers[0]
        self.entity = nn.Linear(axes.entity_sizes[axes.pointed], width)
        self.context = nn.Linear(axes.context_size, width)
        self.own, self.shared = nn.Linear(width, width), nn.Linear(2 * width, width)
        self.scorer, self.critic = nn.Linear(width, axes.score_shape[1]), nn.Linear(width, 1)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        axes = runnerup.axes_of(self.game)  # With player_counts, the trainer changes self.game.
        each = self.entity(axes.entities(observations, axes.pointed))
        each = (each + self.context(axes.context(observations))[:, None]).relu()
        whole = self.shared(torch.hstack([each[:, 0], each.mean(dim=1)]))
        scores = self.scorer((self.own(each) + whole[:, None]).relu())
        return axes.logits(scores, observations, masks), self.critic(whole.relu())


class Convolutional(nn.Module):
    """For a game whose moves point at the squares of a grid."""

    def __init__(self, game: runnerup.Game, hidden_layers: list[int]) -> None:
        super().__init__()
        self.game, axes, width = game, runnerup.axes_of(game), hidden_layers[0]
        self.first = nn.Conv2d(axes.channels, width, 5, padding="same")
        self.second = nn.Conv2d(width, width, 3, padding="same")
        self.context = nn.Linear(axes.context_size, width)
        self.scorer, self.critic = nn.Linear(width, axes.score_shape[1]), nn.Linear(width, 1)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        axes = runnerup.axes_of(self.game)
        planes = self.second(self.first(axes.grid(observations)).relu())
        squares = planes.flatten(2).transpose(1, 2)  # [N, squares, width]
        squares = (squares + self.context(axes.context(observations))[:, None]).relu()
        logits = axes.logits(self.scorer(squares), observations, masks)
        return logits, self.critic(squares.mean(dim=1))
