"""The agent `heuristic`."""

import functools
from collections.abc import Callable

import numpy as np

from runnerup.agents.baselines import baselines_of
from runnerup.agents.notes import prepared
from runnerup.agents.shortlist import Heuristic
from runnerup.base.arrays import Bools, Floats, Ints, Records
from runnerup.envs.core import raw
from runnerup.envs.core.agent import DeclinedError, certainly
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.compiling import entry_point


class HeuristicAgent:
    """Plays the action that its game's rule scores highest."""

    has_memory = False

    def act(self, view: View) -> Ints:
        actions: Ints = self.shortlists(view, 1)[:, 0]
        return actions

    def probabilities(self, view: View) -> Floats:
        return certainly(self.act(view), view)

    def shortlists(self, view: View, length: int) -> Ints:
        """[N, length], each row's best actions, best first, and then -1."""
        game, actions = view.game, np.full((len(view), length), -1)
        heuristic = heuristic_of(game)
        guides = new_guide(heuristic, game, length)
        _loop(heuristic)(guides, raw.setups(game), *raw.kernel_inputs(view), actions)
        return actions


def heuristic_agent(game: Game) -> HeuristicAgent:
    heuristic_of(game)
    return HeuristicAgent()


def heuristic_of(game: Game) -> Heuristic:
    if heuristic := baselines_of(game).heuristic:
        return heuristic
    raise DeclinedError(f"{game.name} has no heuristic: try random or search")


def new_guide(heuristic: Heuristic, game: Game, capacity: int) -> Records:
    guides = prepared(heuristic.guide, heuristic.prepare, game)
    guides["capacity"] = capacity
    return guides


@functools.cache
def _loop(heuristic: Heuristic) -> Callable[..., None]:
    suggest = heuristic.suggest

    @entry_point
    def suggest_rows(
        guides: Records, setups: Records, observations: Floats, masks: Bools, actions: Ints
    ) -> None:
        guide, setup = guides[0], setups[0]
        for row in range(len(masks)):
            if masks[row, setup.wait_action]:
                actions[row, 0] = setup.wait_action
                continue
            guide.count = 0
            suggest(guide, setup, observations[row], masks[row])
            for rank in range(guide.count):
                actions[row, rank] = guide.actions[rank]

    return suggest_rows
