"""The `options` of `reset`, of which none may be ignored."""

from collections.abc import Collection, Mapping
from typing import Any

from runnerup.base import checks
from runnerup.envs.core.game import Game, option_names


def checked_reset_options(
    game: Game, options: object, known: Collection[str] = ()
) -> Mapping[str, Any]:
    given = checks.mapping("options", {} if options is None else options)
    for key in given:
        if key in known:
            continue
        if key in option_names(game):
            raise ValueError(f"reset can't change {key}: give it when you make the environment")
        hint = checks.suggestion(key, known) or "leave it out"
        raise ValueError(f"reset has no option {checks.shown(key)}: {hint}")
    return given
