"""What a learner needs of any network."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from runnerup.agents.policies.agent import NetworkAgent, Objective, Policy
from runnerup.agents.policies.mixture import mixture_of
from runnerup.envs.core.game import Game
from runnerup.train.networks.modules import move_towards

ILLEGAL = -1e8  # As a logit. With -inf, an entropy's gradient would not be a number.
UNLISTED = -1e6  # For a legal action that a game's features leave out, in case they list none.


class Network(nn.Module, ABC):
    """A torch module from observations and masks to logits and values. A `Learner` makes it.

    Attributes:
        game: the game that it reads. With `player_counts`, that of the latest decisions.
    """

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game = game
        self.objective = Objective()

    @abstractmethod
    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """The logits [N, A], of which those of illegal actions may be anything, and values [N]."""

    def evaluate(self, observations: Any, masks: Any) -> tuple[Categorical, Tensor]:
        """The policy over the legal actions, and the values, for arrays or tensors."""
        legal = self.tensor(masks)
        logits, values = self(self.tensor(observations), legal)
        return over_legal(logits, legal), values

    def turn_to(self, game: Game) -> None:
        """Read this game from now on, which differs from the last in its number of players."""
        self.game = game

    def tensor(self, array: Any) -> Tensor:
        """An array as a tensor on the network's device."""
        return torch.as_tensor(array, device=next(self.parameters()).device)

    def move_towards(self, other: Self, share: float) -> None:
        """Move its weights this share of the way to the other's, as a target network does."""
        move_towards(self, other, share)

    def agent(self, *, critic: bool = False, greedy: bool = False) -> NetworkAgent:
        """A copy that plays. Pass `critic` if its values were trained, or `greedy` for Q values."""
        return NetworkAgent(self._export(self.objective if critic else None), greedy)

    @abstractmethod
    def start_from(self, trained: Policy) -> None:
        """Take the weights of an agent's `network` of this architecture, with any critic."""

    @abstractmethod
    def _export(self, objective: Objective | None) -> Policy:
        """Further training leaves it alone."""


def over_legal(logits: Tensor, masks: Tensor) -> Categorical:
    return _Categorical(logits.where(masks, ILLEGAL))


def playable(policy: Categorical) -> Tensor:
    """[N, A], the legal actions that the network has a logit for."""
    is_playable: Tensor = policy.logits > UNLISTED / 2
    return is_playable


def centred_logits(policy: Categorical) -> Tensor:
    """Less their mean over the playable actions, and 0 for the others."""
    counted = playable(policy)
    mean = policy.logits.where(counted, 0).sum(dim=1) / counted.sum(dim=1)
    centred: Tensor = (policy.logits - mean[:, None]).where(counted, 0)
    return centred


def mixed_agent(agents: Sequence[NetworkAgent], weights: Any) -> NetworkAgent:
    """An agent that draws one of these for each game, in proportion to `weights`.

    They are the `agent()` of networks of one architecture, and all sample or all are greedy.
    """
    if len({agent.greedy for agent in agents}) != 1:
        raise ValueError("a mixture needs agents that all sample, or that are all greedy")
    return NetworkAgent(mixture_of([agent.network for agent in agents], weights), agents[0].greedy)


class _Categorical(Categorical):
    """Over a thousand actions, torch's own would take as long as the rest of training."""

    def __init__(self, logits: Tensor) -> None:
        super().__init__(probs=logits.softmax(dim=-1), validate_args=False)
        self.logits = logits.log_softmax(dim=-1)

    def sample(self, sample_shape: Any = ()) -> Tensor:
        # For a single draw torch takes a random number for each action, and else just one.
        draws: Tensor = super().sample(sample_shape or (2,))  # type: ignore[no-untyped-call]
        return draws if sample_shape else draws[0]


def rescale(last: nn.Linear, learnt: Objective, wanted: Objective) -> None:
    """A critic's last layer, from one run's `reward_scale` to another's."""
    for parameter in last.parameters():
        parameter.data *= wanted.reward_scale / learnt.reward_scale
