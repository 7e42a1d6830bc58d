"""What an agent is, and how it is asked."""

from typing import Protocol, runtime_checkable

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View


@runtime_checkable
class Agent(Protocol):
    """Anything with `act`. It may also offer `probabilities(view)` and `reseed(seed)`."""

    def act(self, view: View) -> Ints:
        """One action for each row of the view."""


def check_same_game(view: View, game: Game) -> None:
    if view.game is not game and view.game != game:
        raise ValueError(f"this agent was made for {game}, but the view is of {view.game}")


def reseed(agent: Agent, seed: int) -> None:
    """Restart the agent's random choices, if it offers to."""
    if callable(restart := getattr(agent, "reseed", None)):
        restart(seed)


def ask(agent: Agent, view: View) -> Ints:
    """The agent's answer, checked to be one integer a row."""
    return checks.integer_array("an agent's actions", agent.act(view), (len(view),))


def certainly(actions: Ints, view: View) -> Floats:
    """The probabilities of an agent that always plays these actions."""
    return np.asarray(actions[:, None] == np.arange(view.game.num_actions), np.float64)
