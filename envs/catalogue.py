"""The games, by name."""

import inspect
import re
from typing import Any

from runnerup.envs.core import checks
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
    if isinstance(name, str):
        plain = "_".join(re.findall(r"[^\W_]+", name.lower()))
        name = plain if plain in CATALOGUE else name
    game = CATALOGUE[checks.one_of("game", name, CATALOGUE)]
    known = inspect.signature(game).parameters
    for option in options:
        checks.one_of(f"{game.name} option", option, known)
    return game(**options)
