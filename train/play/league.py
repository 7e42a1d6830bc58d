"""Whom the learner plays: fixed agents, itself and its past."""

import dataclasses
import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from runnerup.agents.baselines import rule_based_agents
from runnerup.agents.naming.catalogue import (
    AgentSource,
    Opponents,
    built_in,
    resolve,
    warn_of_held_out,
)
from runnerup.agents.naming.spec import AgentSpec, Kind, is_agent
from runnerup.agents.sampling import evenly_drawn
from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game, require_game

SELF, PAST, LEAGUE = "self", "past", "league"
TRAINING_OPPONENTS = [SELF, PAST, LEAGUE]
SNAPSHOT_NAME = re.compile(rf"{PAST}@\d+")
UNNAMED = "target"  # What a run calls the agent that it exploits, if that has no name.
_DRAWS = 8  # Each rollout's games are split among this many draws from the league.
_EVEN = 0.5
_LEAST_WEIGHT = 0.05  # So that a beaten member is still met, and can show if that has changed.
_MEMORY = 0.7
_Source = TypeVar("_Source")


@dataclasses.dataclass(eq=False)
class Member:
    name: str
    spec: AgentSpec | None  # None is the learner itself.
    is_snapshot: bool = False
    strength: float = _EVEN

    @functools.cached_property
    def held_out(self) -> list[str]:
        return self.spec.held_out if self.spec else []

    def record(self, its_wins: float, learners_wins: float) -> None:
        if its_wins + learners_wins > 0:
            latest = its_wins / (its_wins + learners_wins)
            self.strength = _MEMORY * self.strength + (1 - _MEMORY) * latest


class League:
    """A learner's pool of opponents. By default, those who still beat it are met most.

    Args:
        opponents: any of `self`, `past`, `league`, agents' names, agents, and callables that make
            one from the game. In a mapping, the keys name the members.
        snapshots: how many `past` keeps.
        weights: one for each opponent, which then gets games in proportion to it. The snapshots
            share that of `past`.
        mixed: whether each of a game's other seats is drawn on its own. If not, one opponent
            fills them all.

    Attributes:
        game: the game that it plays.
        members: each has a `name` and a `strength`: the wins of one of its seats, as a running
            share of those and the learner's together. Without `weights`, it gets games in
            proportion to 0.05 more.
    """

    def __init__(
        self,
        game: Game,
        opponents: Opponents | Mapping[str, AgentSource] = SELF,
        snapshots: int = 8,
        *,
        weights: Sequence[float] | None = None,
        mixed: bool = False,
    ) -> None:
        require_game(game)
        if isinstance(opponents, Mapping):
            opponents = [_labelled(label, source) for label, source in opponents.items()]
        listed = opponents if isinstance(opponents, list | tuple) else [opponents]
        given = checks.items("opponents", listed, 1, 1000)
        sources = spelt_out(given, game)
        self.game, self.mixed = game, checks.flag("mixed", mixed)
        self.members = [_member(each, given, game) for each in sources if each != PAST]
        # A spec is a run's, which has checked it.
        warn_of_held_out(each.spec for each in self.members if each.spec not in (None, *given))
        most = checks.integer("snapshots", snapshots, 1, 1000)
        self._most_snapshots = most if PAST in sources else 0
        self.weights = None if weights is None else checked_weights(weights, given, sources)
        if self.weights:  # In the order of the members, with the snapshots' last.
            self.weights.append(self.weights.pop(sources.index(PAST)) if self.has_past else 0)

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
        frozen = resolve(agent).own_agent(self.game)
        snapshots = [member for member in self.members if member.is_snapshot]
        if len(snapshots) == self._most_snapshots:
            self.members.remove(min(snapshots, key=lambda member: member.strength))
        self.members.append(snapshot_of(frozen, f"{PAST}@{steps}"))

    def shares(self) -> Floats:
        """Each member's share of the seats beside the learner's."""
        if self.weights is None:
            weights = [member.strength + _LEAST_WEIGHT for member in self.members]
        else:
            *weights, of_the_past = self.weights
            snapshots = len(self.members) - len(weights)
            weights += [of_the_past / snapshots for _ in range(snapshots)]
        if not sum(weights):
            raise ValueError(f"the league has no opponent yet: {PAST} needs add_snapshot first")
        shares: Floats = np.array(weights) / sum(weights)
        return shares


def seated_members(league: League, games: int, rng: np.random.Generator) -> Ints:
    """[games, P]: the number of the member that each seat gets, unless it is the learner's."""
    shares, seats = league.shares(), league.game.num_players
    if league.mixed:
        return rng.permutation(evenly_drawn(shares, games * seats, rng.random())).reshape(
            games, seats
        )
    # Few draws mean few agents, each with a large batch.
    drawn = evenly_drawn(shares, _DRAWS if league.weights is None else games, rng.random())
    drawn = rng.permutation(drawn) if games % len(drawn) else drawn  # Some get a game more.
    return np.sort(np.resize(drawn, games))[:, None].repeat(seats, axis=1)


def snapshot_of(agent: Agent, name: str) -> Member:
    return Member(name, resolve(agent).labelled(name), is_snapshot=True)


def _labelled(label: str, source: AgentSource) -> AgentSource:
    if _in_lower_case(source) in TRAINING_OPPONENTS:
        return source
    if not isinstance(label, str) or label in TRAINING_OPPONENTS:
        raise ValueError(f"{checks.shown(label)} can't name an opponent")
    warn_of_held_out([spec := resolve(source, also=TRAINING_OPPONENTS)])
    return spec.labelled(label)


def _member(source: AgentSource, given: Sequence[AgentSource], game: Game) -> Member:
    if source == SELF:
        return Member(SELF, None)
    is_of_the_league = isinstance(source, str) and source not in map(_in_lower_case, given)
    if is_of_the_league and source in rule_based_agents(game):
        spec = built_in(str(source))
    else:
        spec = resolve(source, also=TRAINING_OPPONENTS)
    if spec is not source and spec.kind is not Kind.OBJECT:
        spec(game)  # A bad name should fail now.
    return Member(spec.label, spec)


def checked_weights(
    weights: Sequence[float], given: Sequence[object], sources: Sequence[object]
) -> list[float]:
    if len(sources) != len(given):
        raise ValueError(f"with weights, name each opponent once, and none as {LEAGUE}")
    numbers = checks.items("the opponents' weights", weights, len(given))
    checked = [checks.real("an opponent's weight", each, 0, 1e9) for each in numbers]
    if not any(checked):
        raise ValueError("the opponents' weights can't all be 0")
    return checked


def spelt_out(opponents: Iterable[_Source], game: Game) -> list[_Source | str]:
    """With `league` as its members, our own names in lower case, and no name twice."""
    whole: Sequence[str] = [SELF, PAST, *reversed(rule_based_agents(game))]
    sources: list[_Source | str] = []
    for source in opponents:
        own = _in_lower_case(source)
        meant: Sequence[_Source | str] = (
            whole if own == LEAGUE else [own if own in whole else source]
        )
        sources += [each for each in meant if each not in sources]
    return sources


def _in_lower_case(source: object) -> str:
    return source.lower() if isinstance(source, str) else ""
