"""The held-out opponents of the suite `population`, which are named as in `population@early`."""

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path

import numpy as np

from runnerup.agents.baselines import baselines_of
from runnerup.agents.naming.files import AgentFile, Snapshot, snapshot_of
from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.agent import Agent, DeclinedError
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View

PREFIX = "population@"


@dataclasses.dataclass(frozen=True)
class Style:
    """Plays the legal action that its rule scores highest, and of equals the lowest."""

    scores: Callable[[View], Floats | Ints]
    has_memory = False

    def act(self, view: View) -> Ints:
        actions: Ints = np.where(view.masks, self.scores(view), -np.inf).argmax(axis=1)
        return actions


def is_member(name: object) -> bool:
    return isinstance(name, str) and name.lower().startswith(PREFIX)


def members_of(game: Game) -> list[str]:
    return [PREFIX + name for name in [*baselines_of(game).styles, *_weights_of(game)]]


def member(name: str, game: Game) -> Agent:
    make: type = type(game)
    if game != make() or not members_of(game):
        raise DeclinedError(f"{game} has no population: ours are for the default options")
    short = checks.one_of("opponent", name.lower(), members_of(game)).removeprefix(PREFIX)
    styles = baselines_of(game).styles
    return Style(styles[short]) if short in styles else _file(_weights_of(game)[short])(game)


@functools.cache  # A match asks for each seat and rotation.
def _weights_of(game: Game) -> dict[str, Path]:
    folder = baselines_of(game).weights
    paths = sorted(Path(folder, "population", game.name).glob("*.npz")) if folder else []
    return {path.stem: path for path in paths}


@functools.cache
def _file(path: Path) -> Snapshot:
    return snapshot_of(AgentFile(path, path))
