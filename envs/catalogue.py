"""The games, by name and version: those that were registered, and those of installed packages."""

import importlib.metadata
import inspect
import re
import threading
import warnings
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeVar

from runnerup.base import checks
from runnerup.envs.adapters.ids import register_ids
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.rules import Rules
from runnerup.envs.kernels.tables import MAX_PLAYERS

ENTRY_POINT_GROUP = "runnerup.games"
_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")
_ID = re.compile(r"(.{1,100})-[vV]([0-9]{1,9})")
_GameClass = TypeVar("_GameClass", bound=type[Game])

_GAMES: dict[tuple[str, int], type[Game]] = {}
# They are loaded only when needed, since a game's package imports this one.
_UNLOADED: list[importlib.metadata.EntryPoint] = []
_LOADING = threading.RLock()


class UnknownGameError(ValueError):
    """No such game, or no such version of it, is installed."""


def register_game(game: _GameClass) -> _GameClass:
    """Make a subclass of `Game` known by its name and version, in every interface.

    It returns the class, so it also serves as a decorator. An installed package can list the class
    under the entry point group `runnerup.games` instead, which the commands need.
    """
    _check_declaration(game)
    older = _GAMES.get((game.name, game.version), game)
    # The same name in the same module is a notebook's cell that was run again.
    if _path_of(older) != _path_of(game):
        raise ValueError(
            f"{game.name}-v{game.version} is {_path_of(older)} already: "
            f"give {_path_of(game)} another name or version"
        )
    _GAMES[game.name, game.version] = game
    register_ids(f"{game.name}-v{game.version}")
    return game


def find_installed_games() -> None:
    """Give them their environment ids, which an entry point's own name says."""
    for entry in importlib.metadata.entry_points(group=ENTRY_POINT_GROUP):
        _UNLOADED.append(entry)
        name, version = _name_and_version(entry.name)
        if _NAME.fullmatch(name):
            register_ids(f"{name}-v{version or 0}")


def games() -> list[str]:
    """The names of the games: ours, those that were registered, and those of installed packages."""
    _load_installed()
    return list(_names())


def versions_of(name: str) -> list[int]:
    return sorted(version for other, version in _GAMES if other == name)


def make_game(name: str, /, **options: Any) -> Game:
    """The game with that id, such as `why_first-v0`. A name alone is its newest version.

    Options that are left out take their defaults.
    """
    return game_with(name, options)


def game_class(name: Any) -> type[Game]:
    return _find(*_name_and_version(name))


def game_with(name: object, options: object, other_names: Collection[str] = ()) -> Game:
    """`other_names` are what else a misspelt option may have been meant for."""
    return _with_options(game_class(name), options, other_names)


def game_for(function: Callable[..., object], name: str, options: Mapping[str, Any]) -> Game:
    """For a function that takes the game, arguments of its own, and then the game's options."""
    return game_with(name, options, list(inspect.signature(function).parameters)[1:-1])


def stored_game(content: Mapping[str, Any]) -> Game:
    """The game that a file names by `game`, `game_version` and `options`."""
    version = checks.integer("game_version", content["game_version"], 0, checks.MAX_SEED)
    return _with_options(_find(content["game"], version), content["options"])


def _with_options(game: type[Game], options: object, other_names: Collection[str] = ()) -> Game:
    options, known = checks.mapping("options", options), inspect.signature(game).parameters
    for option in options:
        if option not in known:
            others = [other for other in other_names if other != option]
            raise checks.unknown(f"{game.name} option", option, [*known, *others])
    try:
        return game(**options)
    except TypeError as error:
        if not options:
            raise
        raise ValueError(f"{game.name} can't take {checks.shown(options)}: {error}") from error


def _name_and_version(name: Any) -> tuple[Any, int | None]:
    parts = _ID.fullmatch(name) if isinstance(name, str) else None
    return (parts[1], int(parts[2])) if parts else (name, None)


def _find(typed: object, version: int | None) -> type[Game]:
    _load_installed(typed, version)
    name = checks.meant(typed, _names())
    if not name or version not in (None, *versions_of(name)):
        _load_installed()  # An entry point needn't be named after its game.
    if not (name := checks.meant(typed, _names())):
        raise UnknownGameError(*checks.unknown("game", typed, _names()).args)
    versions = versions_of(name)
    if version is not None and version not in versions:
        there = " and ".join(map(str, versions))
        raise UnknownGameError(f"{name} has no version {version} here, only version {there}")
    return _GAMES[name, versions[-1] if version is None else version]


def _names() -> dict[str, None]:
    return dict.fromkeys(name for name, _ in _GAMES)


def _load_installed(only: object = None, version: int | None = None) -> None:
    """A broken package stops only those who ask for its game, in its version."""
    with _LOADING:
        for entry in list(_UNLOADED):
            name, its_version = _name_and_version(entry.name)
            is_asked_for = checks.meant(only, [name]) and version in (None, its_version or 0)
            # A class that a script has registered stands in for the installed one.
            if (name, its_version or 0) in _GAMES or not (only is None or is_asked_for):
                continue
            try:
                register_game(entry.load())
            except Exception as error:
                cause = f"the game {entry.name} can't be loaded from {entry.value}: {error!r}"
                if only is not None:
                    raise UnknownGameError(cause) from error
                warnings.warn(cause, stacklevel=2)
            else:
                _UNLOADED[:] = [other for other in _UNLOADED if other is not entry]


def _path_of(game: type[Game]) -> str:
    return f"{game.__module__}:{game.__qualname__}"


def _check_declaration(game: object) -> None:
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise ValueError(f"a game must be a subclass of Game, not {checks.shown(game)}")
    name, counts = getattr(game, "name", None), getattr(game, "player_counts", None)
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise ValueError(f"{game.__name__}.name must be like 'why_first', not {checks.shown(name)}")
    checks.integer(f"{game.__name__}.version", game.version, 0, 10**9 - 1)
    if (
        not isinstance(counts, range)
        or not counts
        or not 1 <= counts[0] <= counts[-1] <= MAX_PLAYERS
    ):
        raise ValueError(f"{game.__name__}.player_counts must be a range within 1 to {MAX_PLAYERS}")
    if not isinstance(getattr(game, "rules", None), Rules):
        raise ValueError(f"{game.__name__}.rules must be a runnerup.kit.Rules")
    for option in inspect.signature(game).parameters.values():
        if option.default is option.empty:
            raise ValueError(f"{game.__name__}.__init__ must give {option.name} a default")
