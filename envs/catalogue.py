"""The games, by name."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any

from runnerup.base import checks
from runnerup.envs.core.game import Game
from runnerup.envs.first_to_reverse.game import FirstToReverse
from runnerup.envs.pod_racing.game import PodRacing
from runnerup.envs.second_chance.game import SecondChance
from runnerup.envs.why_first.game import WhyFirst

_GAMES: list[type[Game]] = [WhyFirst, PodRacing, SecondChance, FirstToReverse]
CATALOGUE = {game.name: game for game in _GAMES}


def games() -> list[str]:
    """The names of the games."""
    return list(CATALOGUE)


def make_game(name: str, /, **options: Any) -> Game:
    """The game of that name or title. Options that are left out take their defaults."""
    return game_with(name, options)


def game_with(name: object, options: object, other_names: Collection[str] = ()) -> Game:
    """`other_names` are what else a misspelt option may have been meant for."""
    game = CATALOGUE[checks.named("game", name, CATALOGUE)]
    options, known = checks.mapping("options", options), inspect.signature(game).parameters
    for option in options:
        if option not in known:
            others = [other for other in other_names if other != option]
            raise checks.unknown(f"{game.name} option", option, [*known, *others])
    return game(**options)


def game_for(function: Callable[..., object], name: str, options: Mapping[str, Any]) -> Game:
    """For a function that takes the game, arguments of its own, and then the game's options."""
    return game_with(name, options, list(inspect.signature(function).parameters)[1:-1])


def stored_game(content: Mapping[str, Any]) -> Game:
    """The game that a file names by `game`, `game_version` and `options`."""
    game, version = game_with(content["game"], content["options"]), content["game_version"]
    if version != game.version:
        raise ValueError(
            f"its game_version is {checks.shown(version)}, "
            f"and this runnerup plays version {game.version} of {game.name}"
        )
    return game
