"""What an agent gets, and what an agent is."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import numpy as np

from runnerup.envs.core import checks
from runnerup.envs.core.arrays import Bools, Floats, Ints, Records
from runnerup.envs.core.streams import Purpose, derive_seeds
from runnerup.envs.core.tables import as_bytes, copy_tables, from_bytes

if TYPE_CHECKING:
    from runnerup.envs.core.batch import Batch
    from runnerup.envs.core.game import Game

MAX_BATCH_SIZE = 2**20


@runtime_checkable
class Agent(Protocol):
    """Anything with `act`. It may also offer `probabilities(view)` and `reseed(seed)`."""

    def act(self, view: View) -> Ints:
        """One action for each row of the view."""


class View:
    """One seat's knowledge of some games, one a row, as it was when the view was made.

    Its arrays are its own: not even their `base` leads to another seat's cards.

    Attributes:
        masks: [N, A], each row's legal actions.
        first: [N], where the game has just begun, so that an agent can forget the last one.
        paused: [N], where the agent has nothing to do with this step. Only the single-seat
            environments pause rows. A paused row's observation is zeros, and it can only wait.
    """

    def __init__(
        self, game: Game, tables: Records, masks: Bools, seat: int, paused: Bools | None = None
    ) -> None:
        self.game = game
        self.seat = seat
        self._tables = copy_tables(tables)
        self.masks: Bools = masks[:, seat, : game.num_actions].copy()
        self.first: Bools = tables["steps"] == 0
        self.paused: Bools = np.zeros(len(tables), np.bool_)
        if paused is not None and paused.any():
            self._blank_out(paused)

    def __len__(self) -> int:
        return len(self._tables)

    @cached_property
    def observations(self) -> Floats:
        """[N, D], as `game.observation_layout` describes them."""
        game = self.game
        out = np.zeros((len(self), game.observation_size), np.float32)
        by_seat = out.reshape(len(self), 1, -1)
        game._engine.fill_observations(self._tables, game._setups, ~self.paused, self.seat, by_seat)
        return out

    def resample(self, k: int, seed: int) -> Batch:
        """`k` games for each row in turn that this seat can't tell from it; no auto-reset."""
        from runnerup.envs.core.batch import Batch  # A batch makes views too.

        k = checks.integer("k", k, 1, MAX_BATCH_SIZE)
        checks.integer("batch size (rows times k)", len(self) * k, 1, MAX_BATCH_SIZE)
        return Batch(self.game, imagine(self.game, self._tables, self.seat, k, seed), False)

    def _blank_out(self, paused: Bools) -> None:
        """The seat may be somebody else's in these rows, so leave nothing of them to resample."""
        stand_in = self.game._new_tables(np.zeros(1, np.uint64))
        stand_in["done"] = 1
        as_bytes(self._tables)[paused] = as_bytes(stand_in)
        self.masks[paused] = np.arange(self.game.num_actions) == self.game.wait_action
        self.first &= ~paused
        self.paused |= paused


def imagine(game: Game, tables: Records, seat: int, k: int, seed: int) -> Records:
    """`k` copies of each table, with a new future and with what `seat` doesn't know redrawn."""
    seeds = derive_seeds(checks.seed(seed), Purpose.RESAMPLE, len(tables) * k)
    imagined = from_bytes(as_bytes(tables).repeat(k, axis=0), tables.dtype)
    game._engine.redraw(imagined, game._setups, seat, seeds)
    return imagined


def reseed(agent: Agent, seed: int) -> None:
    """Restart the agent's random choices, if it offers to."""
    if callable(restart := getattr(agent, "reseed", None)):
        restart(seed)


def ask(agent: Agent, view: View) -> Ints:
    """The agent's answer, checked to be one integer a row."""
    return checks.integer_array("an agent's actions", agent.act(view), (len(view),))
