"""What a stored file says of its game."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from runnerup.base.arrays import Json

if TYPE_CHECKING:
    from runnerup.envs.core.game import Game


def identity_of(game: Game) -> Json:
    return {"game": game.name, "game_version": game.version, "options": game.options}


def changed_options(game: Game) -> Json:
    """Those that are not the defaults, or the name of a preset that stands for them."""
    make: Any = type(game)
    with contextlib.suppress(ValueError):  # A user's preset may need other options beside it.
        if (preset := game.options.get("preset")) and make(preset=preset) == game:
            return {"preset": preset}
    return changes(make().options, game.options)


def with_defaults(game: Game, stored: Mapping[str, Any]) -> Json:
    """A file lacks the options that its game has gained since, which had their defaults."""
    make: Any = type(game)
    return dict(stored) if stored.keys() == game.options.keys() else make().options | dict(stored)


def changes(usual: Json, given: Json) -> Json:
    return {key: value for key, value in given.items() if key not in usual or value != usual[key]}
