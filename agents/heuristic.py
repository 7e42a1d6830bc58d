"""The agent `heuristic`."""

import functools
import importlib
from collections.abc import Callable
from types import ModuleType

import numpy as np

from runnerup.base.arrays import Bools, Floats, Ints, Records
from runnerup.envs.core.agent import certainly
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.compiling import entry_point
from runnerup.envs.kernels.tables import record_dtype


class HeuristicAgent:
    """Plays the action that its game's rule scores highest."""

    def act(self, view: View) -> Ints:
        actions: Ints = self.shortlists(view, 1)[:, 0]
        return actions

    def probabilities(self, view: View) -> Floats:
        return certainly(self.act(view), view)

    def shortlists(self, view: View, length: int) -> Ints:
        """[N, length], each row's best actions, best first, and then -1."""
        game, actions = view.game, np.full((len(view), length), -1)
        suggest = _loop(heuristic_of(game))
        suggest(new_guide(game, length), game._setups, *view._for_kernels(), actions)
        return actions


def heuristic_of(game: Game) -> ModuleType:
    return importlib.import_module(f"{__package__}.games.{game.name}.heuristic")


def new_guide(game: Game, capacity: int) -> Records:
    """A guide is also scratch, so each call into native code gets its own."""
    guides = np.frombuffer(bytearray(_prepared(game)), record_dtype(heuristic_of(game).Guide))
    guides["capacity"] = capacity
    return guides


@functools.lru_cache(maxsize=32)
def _prepared(game: Game) -> bytes:
    heuristic = heuristic_of(game)
    guides = np.zeros(1, record_dtype(heuristic.Guide))
    heuristic.prepare(game, guides[0])
    return guides.tobytes()


@functools.cache
def _loop(heuristic: ModuleType) -> Callable[..., None]:
    def suggest_rows(
        guides: Records, setups: Records, observations: Floats, masks: Bools, actions: Ints
    ) -> None:
        guide, setup = guides[0], setups[0]
        for row in range(len(masks)):
            if masks[row, setup.wait_action]:
                actions[row, 0] = setup.wait_action
                continue
            guide.count = 0
            heuristic.suggest(guide, setup, observations[row], masks[row])
            for place in range(guide.count):
                actions[row, place] = guide.actions[place]

    suggest_rows.__qualname__ = f"{heuristic.__name__}.suggest_rows"
    return entry_point(suggest_rows)
