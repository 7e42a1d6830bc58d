"""A suite, as its file in `suites/` fixes it."""

import dataclasses
import tomllib
from pathlib import Path
from typing import Any, Self

from runnerup.agents.naming.catalogue import built_in
from runnerup.agents.naming.spec import AgentSpec
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.text import listed
from runnerup.envs.catalogue import make_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import changed_options

_SUITES = Path(__file__).parents[1] / "suites"


@dataclasses.dataclass(frozen=True)
class Event:
    game: str
    version: int = 0
    options: Json = dataclasses.field(default_factory=dict)
    opponents: list[str] = dataclasses.field(default_factory=list)
    mixed: dict[str, list[str]] = dataclasses.field(default_factory=dict)

    def rules(self) -> Game:
        return make_game(f"{self.game}-v{self.version}", **self.options)

    def line_ups(self) -> dict[str, list[AgentSpec]]:
        names = {name: [name] for name in self.opponents} | self.mixed
        return {label: [*map(built_in, each)] for label, each in names.items()}


@dataclasses.dataclass(frozen=True)
class Suite:
    name: str
    version: int
    deals: int
    seed: int
    baselines: list[str]
    events: dict[str, Event]
    headlines: bool = False

    @classmethod
    def named(cls, name: str) -> Self:
        """As `standard-v1`. A name alone is its newest version."""
        files = sorted(path.stem.rpartition("-v")[::2] for path in _SUITES.glob("*.toml"))
        known = {each[0]: each for each in files} | {"_v".join(each): each for each in files}
        if not (meant := checks.meant(name, known)):
            raise checks.unknown("suite", name, [each.replace("_", "-") for each in known])
        name, version = known[meant]
        fixed: Any = tomllib.loads((_SUITES / f"{name}-v{version}.toml").read_text("utf-8"))
        fixed["events"] = {label: Event(**event) for label, event in fixed["events"].items()}
        return cls(name, int(version), **fixed)

    @property
    def id(self) -> str:
        return f"{self.name}-v{self.version}"

    def first_deals(self, deals: int | None) -> int:
        return checks.integer("deals", self.deals if deals is None else deals, 1, self.deals)

    def event_of(self, game: Game) -> Event:
        """The first, which is the one of its headline."""
        events = [each for each in self.events.values() if each.game == game.name]
        if event := next((each for each in events if each.rules() == game), None):
            return event
        lack = f"the suite {self.name} has no event of {game.id}"
        changed = listed([*changed_options(game)] or ["options"])
        raise ValueError(f"{lack} with this choice of {changed}" if events else lack)
