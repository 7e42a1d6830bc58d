"""Whom the learner plays: fixed agents, itself and its past, by how well they do against it."""

import dataclasses

import numpy as np

from runnerup.agents.catalogue import agent_from
from runnerup.agents.policies.network import Network, NetworkAgent
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game
from runnerup.train.config import PAST, Config

_DRAWS = 8  # Each rollout's games are split among this many draws from the league.
_EVEN = 0.5
_LEAST_WEIGHT = 0.05  # So that a beaten member is still met, and can show if that has changed.
_MEMORY = 0.7


@dataclasses.dataclass
class Member:
    name: str
    # One of its seats' wins, as a share of those and the learner's together.
    strength: float = _EVEN
    network: Network | None = None  # A snapshot's.

    def new_agent(self, game: Game) -> Agent:
        if self.network is None:
            return agent_from(self.name, game)
        return NetworkAgent(self.network, greedy=False)

    def record(self, its_wins: float, learners_wins: float) -> None:
        if its_wins + learners_wins > 0:
            latest = its_wins / (its_wins + learners_wins)
            self.strength = _MEMORY * self.strength + (1 - _MEMORY) * latest


class League:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.members = [Member(name) for name in config.opponents if name != PAST]

    def wants_snapshot(self, rollouts_done: int) -> bool:
        return PAST in self._config.opponents and rollouts_done % self._config.snapshot_every == 0

    def add_snapshot(self, network: Network, steps_done: int) -> None:
        """If there are too many, the one that troubles the learner least makes room."""
        snapshots = [member for member in self.members if member.network is not None]
        if len(snapshots) == self._config.snapshots:
            self.members.remove(min(snapshots, key=lambda member: member.strength))
        self.members.append(Member(f"{PAST}@{steps_done}", network=network))

    def draw(self, rng: np.random.Generator) -> list[tuple[Member, int]]:
        """Members, and how many of the rollout's games each gets."""
        weights = np.array([member.strength + _LEAST_WEIGHT for member in self.members])
        # Evenly spaced draws give each member its share more steadily than independent ones.
        points = (rng.random() + np.arange(_DRAWS)) / _DRAWS
        drawn = np.searchsorted(weights.cumsum() / weights.sum(), points).clip(max=len(weights) - 1)
        games = np.bincount(
            np.resize(drawn, self._config.games_per_rollout), minlength=len(weights)
        )
        pairs = zip(self.members, games.tolist(), strict=True)
        return [(member, count) for member, count in pairs if count]
