"""How agents are called, in any role, so that one that misbehaves is named."""

import dataclasses
from typing import Any

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.base.faults import AgentError, blaming
from runnerup.envs.core.agent import Agent, certainly
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.masks import first_illegal, packed

_TOLERANCE = 1e-4  # Of a sum of probabilities.


@dataclasses.dataclass(frozen=True)
class Player:
    agent: Agent
    name: str  # With its role, such as "the teacher search".
    setting: str  # The game, and perhaps who else plays.

    def reseed(self, seed: int) -> None:
        """Restart the agent's random choices, if it offers to."""
        with blaming(lambda: f"{self.setting}: {self.name}, given the 64-bit seed {seed},"):
            if callable(restart := getattr(self.agent, "reseed", None)):
                restart(seed)

    def act(self, view: View, where: Bools | None = None) -> Ints:
        """A legal action in each row of `where`, by default each live one, and `wait` elsewhere."""
        return self.checked(self.answer(view), view, where)

    def answer(self, view: View) -> object:
        with blaming(lambda: self._culprit(view)):
            return self.agent.act(view)

    def checked(self, answer: Any, view: View, where: Bools | None = None) -> Ints:
        try:
            actions = checks.integer_array("its actions", answer, (len(view),))
        except ValueError as fault:
            raise self._wrong(fault, view) from None
        where = view._tables["done"] == 0 if where is None else where
        row, _ = first_illegal(
            packed(view._masks.reshape(len(view), 1, -1)),
            np.ascontiguousarray(where),
            actions.reshape(-1, 1),
        )
        if row >= 0:
            state = view._state(row)
            try:
                action = state._checked_action(view.seat, np.asarray(answer)[row])
                raise state._illegal(view.seat, action)
            except ValueError as fault:
                raise self._wrong(fault, view, row) from None
        return np.where(where, actions, view.game.wait_action)

    def probabilities(self, view: View) -> Floats:
        """[N, A]. An agent that gives none is taken to be deterministic."""
        if not hasattr(self.agent, "probabilities"):
            return certainly(self.act(view), view)
        with blaming(lambda: self._culprit(view)):
            chances = np.asarray(self.agent.probabilities(view), np.float64)
        legal = view._masks[:, : view.game.num_actions]
        if chances.shape != legal.shape:
            raise self._wrong(
                f"its probabilities must have shape {legal.shape}, not {chances.shape}", view
            )
        sums = (chances * legal).sum(axis=1, keepdims=True)
        if not ((chances >= 0).all() and (abs(sums - 1) <= _TOLERANCE).all()):
            raise self._wrong("its probabilities must add up to 1 over the legal actions", view)
        normalised: Floats = chances * legal / sums
        return normalised

    def _wrong(self, fault: object, view: View, row: int | None = None) -> AgentError:
        return AgentError(f"{self._culprit(view, row)} answered wrongly: {fault}")

    def _culprit(self, view: View, row: int | None = None) -> str:
        """An agent is asked about all rows at once, so as a rule no one of them can be blamed."""
        table = view._tables[view._tables["done"].argmin() if row is None else row]
        games = f"seed {table['seed']}"
        if row is None and len(view) > 1:
            games = f"{len(view)} games at once, the first with {games}"
        return f"{self.setting}: step {table['steps'] + 1}, {games}: seat {view.seat} ({self.name})"


def as_player(agent: Agent | Player, game: Game) -> Player:
    """One that was given with no name goes by that of its class."""
    return agent if isinstance(agent, Player) else Player(agent, type(agent).__name__, game.name)
