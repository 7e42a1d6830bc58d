"""Whom the learner plays: fixed agents, itself and its past, by how well they do against it."""

import dataclasses
import itertools
import warnings
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from runnerup.agents.baselines import rule_based_agents
from runnerup.agents.naming.catalogue import (
    AgentSource,
    Opponents,
    agent_from,
    held_out_behind,
    is_agent,
    name_of,
    own_agent,
    pinned,
)
from runnerup.agents.naming.files import AgentFile
from runnerup.base import checks
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game, require_game

SELF, PAST, LEAGUE = "self", "past", "league"
TRAINING_OPPONENTS = [SELF, PAST, LEAGUE]
UNNAMED = "target"  # What a run calls the agent that it exploits, if that has no name.
_DRAWS = 8  # Each rollout's games are split among this many draws from the league.
_EVEN = 0.5
_LEAST_WEIGHT = 0.05  # So that a beaten member is still met, and can show if that has changed.
_MEMORY = 0.7
_Source = TypeVar("_Source", bound=AgentSource)


@dataclasses.dataclass(eq=False)
class Member:
    name: str
    source: AgentSource | None  # None is the learner itself.
    is_snapshot: bool = False
    strength: float = _EVEN
    # In the latest rollout.
    games: int = 0
    learners_wins: float = 0.0  # The mean of its win shares.

    def record(self, its_wins: float, learners_wins: float) -> None:
        self.learners_wins = learners_wins
        if its_wins + learners_wins > 0:
            latest = its_wins / (its_wins + learners_wins)
            self.strength = _MEMORY * self.strength + (1 - _MEMORY) * latest


class Deferred:
    """An agent's source under a name. Nothing is read or imported until it is to play."""

    def __init__(self, name: str, source: AgentSource) -> None:
        self.__name__ = name
        self._source = source

    def __call__(self, game: Game) -> Agent:
        return own_agent(self._source, game)


class League:
    """A learner's pool of opponents, sampled so that those who still beat it are met most.

    Args:
        opponents: any of `self`, `past`, `league`, agents' names, agents, and callables that make
            one from the game.
        snapshots: how many `past` keeps.

    Attributes:
        game: the game that it plays.
        members: each has a `name` and a `strength`: the wins of one of its seats, as a running
            share of those and the learner's together. It gets games in proportion to 0.05 more.
    """

    def __init__(self, game: Game, opponents: Opponents = SELF, snapshots: int = 8) -> None:
        require_game(game)
        listed = opponents if isinstance(opponents, list | tuple) else [opponents]
        sources = spelt_out(checks.items("opponents", listed, 1, 1000), game)
        sources = pinned(sources, TRAINING_OPPONENTS)
        for name in (each for each in sources if isinstance(each, str | AgentFile)):
            if name not in TRAINING_OPPONENTS:
                agent_from(name, game, TRAINING_OPPONENTS)  # A bad name should fail now.
        warn_of_held_out(sources)
        self.game = game
        self.members = [
            Member(name_of(each), None if each == SELF else each)
            for each in sources
            if each != PAST
        ]
        self._most_snapshots = checks.integer("snapshots", snapshots, 1, 1000) * (PAST in sources)

    @property
    def has_past(self) -> bool:
        """Whether `past` is among the opponents, so that it takes snapshots."""
        return self._most_snapshots > 0

    def add_snapshot(self, agent: Agent, steps: int = 0) -> None:
        """Let a deep copy of `agent` join as `past@<steps>`. The weakest snapshot makes room."""
        if not self.has_past:
            raise ValueError(f"a league takes snapshots only if {PAST} is among its opponents")
        if not is_agent(agent):
            raise ValueError(f"a snapshot is an agent, with act(view), not {checks.shown(agent)}")
        frozen = own_agent(agent, self.game)
        snapshots = [member for member in self.members if member.is_snapshot]
        if len(snapshots) == self._most_snapshots:
            self.members.remove(min(snapshots, key=lambda member: member.strength))
        self.members.append(Member(f"{PAST}@{steps}", frozen, is_snapshot=True))


def warn_of_held_out(sources: Iterable[AgentSource]) -> None:
    """For the caller of whatever calls this. Files among them must be pinned."""
    if held_out := [name for each in sources for name in held_out_behind(each)]:
        warnings.warn(
            f"{held_out[0]} is held out for evaluation: a learner that meets it can't be "
            "compared on the suite population",
            stacklevel=3,
        )


def league_figures(league: League) -> dict[str, float]:
    """Each opponent's share of the latest rollout's games, and the learner's win share in them."""
    figures, all_games = {}, sum(member.games for member in league.members)
    for name, group in itertools.groupby(league.members, _column_of):
        members = list(group)
        games = sum(member.games for member in members)
        figures[f"league/share_of_games/{name}"] = games / all_games
        if games and members[0].source is not None and league.game.num_players > 1:
            wins = sum(member.games * member.learners_wins for member in members)
            figures[f"league/win_share/{name}"] = wins / games
    return figures


def _column_of(member: Member) -> str:
    """The snapshots count as one. A log's columns are in printable ASCII."""
    return PAST if member.is_snapshot else member.name.encode("unicode_escape").decode()


def spelt_out(opponents: Iterable[_Source], game: Game) -> list[_Source | str]:
    """With `league` as its members, our own names in lower case, and no name twice."""
    whole: Sequence[str] = [SELF, PAST, *reversed(rule_based_agents(game))]
    sources: list[_Source | str] = []
    for source in opponents:
        own = source.lower() if isinstance(source, str) else ""
        meant: Sequence[_Source | str] = (
            whole if own == LEAGUE else [own if own in whole else source]
        )
        sources += [each for each in meant if each not in sources]
    return sources


def draw_opponents(
    league: League, games: int, rng: np.random.Generator, draws: int = _DRAWS
) -> list[tuple[Member, int]]:
    """Members, and how many of the games each gets."""
    if not league.members:
        raise ValueError(f"the league has no opponent yet: {PAST} needs add_snapshot first")
    weights = np.array([member.strength + _LEAST_WEIGHT for member in league.members])
    # Evenly spaced draws give each member its share more steadily than independent ones.
    points = (rng.random() + np.arange(draws)) / draws
    drawn = np.searchsorted(weights.cumsum() / weights.sum(), points).clip(max=len(weights) - 1)
    counts = np.bincount(np.resize(drawn, games), minlength=len(weights)).tolist()
    return [(member, count) for member, count in zip(league.members, counts, strict=True) if count]
