"""What an agent is."""

from typing import Protocol, runtime_checkable

import numpy as np

from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View


@runtime_checkable
class Agent(Protocol):
    """Any object with `act`. It may also offer `probabilities(view)` and `reseed(seed)`."""

    def act(self, view: View) -> Ints:
        """Return one action for each row of the view, as [N] integers."""


class DeclinedError(ValueError):
    """An agent raises this when it is made, to say that it doesn't play a game or its options."""


def check_same_game(view: View, game: Game) -> None:
    if view.game is not game and view.game != game:
        raise ValueError(f"this agent was made for {game}, but the view is of {view.game}")


def certainly(actions: Ints, view: View) -> Floats:
    """The probabilities of an agent that always plays these actions."""
    return np.asarray(actions[:, None] == np.arange(view.game.num_actions), np.float64)
