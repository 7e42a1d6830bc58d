"""An agent's name, resolved. Nothing that gets a spec looks at a name or at the disk again."""

import copy
import dataclasses
import enum
import inspect
from typing import Any, Self, TypeGuard

from runnerup.agents import population
from runnerup.agents.naming.files import Snapshot
from runnerup.agents.policies.weights_file import held_out_in
from runnerup.base import checks
from runnerup.base.faults import AgentError, blaming
from runnerup.base.importing import imported
from runnerup.envs.core.agent import Agent, DeclinedError
from runnerup.envs.core.game import Game, require_game


class Kind(enum.Enum):
    BUILT_IN = enum.auto()  # Its content makes the agent from the game.
    FILE = enum.auto()  # Its content is a `Snapshot` of the file.
    IMPORTED = enum.auto()  # Its content is `module:name`, which is imported only to play.
    OBJECT = enum.auto()  # Its content is a user's agent, or what makes one from the game.
    SEARCH = enum.auto()  # Its content makes the search from the game.


@dataclasses.dataclass(frozen=True, eq=False)
class AgentSpec:
    """Called with a game, it makes the agent."""

    kind: Kind
    name: str
    label: str  # What results, records and errors call it. By default, its name.
    content: Any = dataclasses.field(repr=False)
    identity: str  # Specs that share it are of the same agent, in any process of one command.
    over: "AgentSpec | None" = None  # The policy of a search.

    def __call__(self, game: Game) -> Agent:
        """A new agent, unless the content is an agent itself."""
        require_game(game)
        if self.kind in (Kind.BUILT_IN, Kind.FILE, Kind.SEARCH):
            agent: Agent = self.content(game)
            return agent
        return self.content if is_agent(self.content) else self._made_by_a_user(game)

    def own_agent(self, game: Game) -> Agent:
        """One that shares no memory with any other: in two seats it would remember both hands."""
        agent = self(game)
        if not is_agent(self.content):
            return agent
        remedy = "so give a callable that makes one from the game"
        with blaming(lambda: f"{self.label} can't be copied for each seat, {remedy}. It"):
            return copy.deepcopy(agent)

    def labelled(self, label: str) -> Self:
        return dataclasses.replace(self, label=label)

    @property
    def file(self) -> Snapshot | None:
        return self.content if self.kind is Kind.FILE else None

    @property
    def source(self) -> "AgentSpec":
        """The spec whose file or code it plays by."""
        return self.over or self

    @property
    def digest(self) -> str | None:
        """The SHA-256 of its file, as that was read."""
        return self.source.identity if self.source.file else None

    @property
    def trusted(self) -> bool:
        """Whether it is a file that runs code, for which its user has vouched."""
        return self.source.file is not None and self.source.file.trusted

    @property
    def runs_code(self) -> bool:
        """Whether making it runs code that is not ours."""
        return self.source.kind in (Kind.IMPORTED, Kind.OBJECT) or self.trusted

    @property
    def held_out(self) -> list[str]:
        """The held-out opponents that it is, or was trained with."""
        source = self.source
        if source.file:
            return held_out_in(source.file.content)
        return [source.identity] if population.is_member(source.identity) else []

    @property
    def code(self) -> Any:
        """What a user's agent is made by. This imports it."""
        return imported("agent", self.content) if self.kind is Kind.IMPORTED else self.content

    def _made_by_a_user(self, game: Game) -> Agent:
        make, name = self.code, self.label
        if callable(make) and not _takes_one_argument(make):
            raise ValueError(
                f"{name} is called with the game, and must take just that: "
                "give a class __init__(self, game)"
            )
        doing = f"{game.name}: making the agent {name}"
        try:
            with blaming(lambda: doing, DeclinedError, AgentError):
                agent = make(game) if callable(make) else None
        except DeclinedError as error:
            raise DeclinedError(f"{name} declines {game.name}: {error}") from error
        if not isinstance(agent, Agent):
            raise ValueError(
                f"{checks.shown(self.content)} is no agent: it must have act(view), "
                "or be a callable that takes the game and returns something that has"
            )
        return agent


def is_agent(source: object) -> TypeGuard[Agent]:
    return isinstance(source, Agent) and not isinstance(source, type)


def _takes_one_argument(make: Any) -> bool:
    try:
        inspect.signature(make).bind(None)
    except TypeError:
        return False
    except ValueError:  # It has no signature to look at.
        pass
    return True
