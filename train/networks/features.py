"""The network over a game's features: one small actor scores each group's actions."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from runnerup.agents.baselines import baselines_of
from runnerup.agents.policies.features import Features, described
from runnerup.envs.core.game import Game
from runnerup.train.networks.layered import LayeredNetwork
from runnerup.train.networks.network import UNLISTED


class Groups(NamedTuple):
    listed: Tensor  # [N, G, M], the actions, or -1.
    features: Tensor  # [N, G, F]

    @property
    def used(self) -> Tensor:
        return self.listed.amax(dim=2) >= 0

    def summary(self) -> Tensor:
        """The first group, and the mean of those that list an action."""
        mean = self.features.sum(dim=1) / self.used.sum(dim=1, keepdim=True).clamp(min=1)
        return torch.cat([self.features[:, 0], mean], dim=1)

    def scores(self, actor: nn.Sequential) -> Tensor:
        """The listed actions' logits [N, G * M]. Groups that list none cost nothing."""
        used, rows = self.used.flatten().nonzero()[:, 0], self.features.flatten(0, 1)
        if len(used) == len(rows):
            scores: Tensor = actor(rows)
        else:
            blank = rows.new_zeros(len(rows), self.listed.shape[2])
            scores = blank.index_copy(0, used, actor(rows.index_select(0, used)))
        return scores.view(self.listed.flatten(1).shape)

    def spread(self, scores: Tensor, actions: int) -> Tensor:
        """From [N, G * M] to [N, A]. The -1 of no action goes to a spare first column."""
        logits = scores.new_full((len(scores), 1 + actions), UNLISTED)
        return logits.scatter(1, 1 + self.listed.flatten(1), scores)[:, 1:]


def groups_of(features: Features, game: Game, observations: Tensor) -> Groups:
    if torch.jit.is_tracing():  # type: ignore[attr-defined, no-untyped-call]
        raise ValueError(
            "a policy over a game's features can't be traced: they are computed outside torch, "
            "so the trace would ignore its input. Use the exported agent, or train with policy=flat"
        )
    arrays = described(features, game, observations.numpy(force=True))
    return Groups(*(torch.as_tensor(each, device=observations.device) for each in arrays))


class FeatureNetwork(LayeredNetwork[Groups]):
    def read(self, observations: Tensor) -> Groups:
        return groups_of(baselines_of(self.game).features[self.policy], self.game, observations)

    def summary(self, reading: Groups) -> Tensor:
        return reading.summary()

    def logits(self, reading: Groups, masks: Tensor, memory: Tensor | None = None) -> Tensor:
        if memory is not None:
            for_each_group = memory[:, None].expand(-1, reading.features.shape[1], -1)
            reading = Groups(reading.listed, torch.cat([reading.features, for_each_group], dim=2))
        return reading.spread(reading.scores(self.actor), self.game.num_actions)
