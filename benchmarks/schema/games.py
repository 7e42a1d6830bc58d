"""The game that results are of. They keep enough of it for a report, in case it isn't installed."""

import dataclasses
from typing import Annotated, Any, TypeAlias

import pydantic

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.validation import THE_VALUE, Between, in_one_line
from runnerup.envs.catalogue import UnknownGameError, stored_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import changed_options
from runnerup.envs.kernels.tables import MAX_PLAYERS

_IDENTITY = ["game", "game_version", "options"]
_ABOUT = "about_the_game"


class About(pydantic.BaseModel, frozen=True, extra="forbid"):
    title: str
    num_players: Annotated[int, Between(1, MAX_PLAYERS)]
    num_dummies: Annotated[int, Between(0, 1000)]
    changed_options: Json


@dataclasses.dataclass(frozen=True)
class UninstalledGame:
    name: str
    version: int
    options: Json
    about: About

    @property
    def id(self) -> str:
        return f"{self.name}-v{self.version}"

    @property
    def title(self) -> str:
        return self.about.title

    @property
    def num_players(self) -> int:
        return self.about.num_players


AnyGame: TypeAlias = Game | UninstalledGame


def about(game: AnyGame) -> About:
    if isinstance(game, UninstalledGame):
        return game.about
    return About(
        title=game.title,
        num_players=game.num_players,
        num_dummies=game.traits.num_dummies,
        changed_options=changed_options(game),
    )


def is_solo(game: AnyGame) -> bool:
    """With no rival, agents are compared by their return and not their win share."""
    return game.num_players == 1


def described(game: AnyGame) -> Json:
    identity = dict(zip(_IDENTITY, [game.name, game.version, game.options], strict=True))
    return identity | {_ABOUT: dict(about(game))}


def with_game(content: Any) -> Any:
    """The keys of `described` become one game."""
    if not isinstance(content, dict):
        return content
    checks.keys(THE_VALUE, content, _IDENTITY, optional=content)
    try:
        game: AnyGame = stored_game(content)
    except UnknownGameError:
        game = _uninstalled(content)
    return {key: content[key] for key in content if key not in (*_IDENTITY, _ABOUT)} | {
        "game": game
    }


def _uninstalled(content: Json) -> UninstalledGame:
    name, options = content["game"], dict(checks.mapping("options", content["options"]))
    if not isinstance(name, str):
        raise ValueError(f"game must be a name, not {checks.shown(name)}")
    # All that version 1 of the file says.
    guess = {"title": name, "num_players": options.get("num_players"), "changed_options": options}
    with in_one_line(About, _ABOUT):
        facts = About.model_validate(content.get(_ABOUT, guess | {"num_dummies": 0}))
    return UninstalledGame(name, content["game_version"], options, facts)
