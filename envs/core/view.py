"""What an agent gets."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints, Records
from runnerup.envs.core.display import prompts
from runnerup.envs.kernels.streams import Purpose, derive_seeds
from runnerup.envs.kernels.tables import as_bytes, copy_tables, repeated, rows_of

if TYPE_CHECKING:
    from runnerup.envs.core.batch import Batch
    from runnerup.envs.core.game import Game
    from runnerup.envs.core.state import State


class View:
    """One seat's knowledge of some games, one a row, as it was when the view was made.

    Its arrays are its own: not even their `base` leads to another seat's cards.

    Attributes:
        paused: [N], where the agent has nothing to do with this step. Only the single-seat
            environments pause rows. A paused row's observation is zeros, and it can only wait.
    """

    def __init__(
        self, game: Game, tables: Records, masks: Bools, seat: int, rows: Ints | None = None
    ) -> None:
        """Copies `rows` of a batch's tables and padded masks; by default, all."""
        rows = np.arange(len(tables)) if rows is None else rows
        self.game = game
        self.seat = seat
        self.paused: Bools = np.zeros(len(rows), np.bool_)
        self._tables = rows_of(tables, rows)
        by_row_and_seat = masks.reshape(-1, masks.shape[2])
        self._masks = by_row_and_seat.take(rows * game.num_players + seat, axis=0)

    def __len__(self) -> int:
        return len(self._tables)

    @cached_property
    def masks(self) -> Bools:
        """[N, A] bool, each row's action mask."""
        return self._masks[:, : self.game.num_actions].copy()

    @cached_property
    def first(self) -> Bools:
        """[N], where the game has just begun, so that an agent can forget the last one."""
        first: Bools = (self._tables["steps"] == 0) & ~self.paused
        return first

    @cached_property
    def observations(self) -> Floats:
        """[N, D] float32, the observations, as `game.observation_layout` describes them."""
        return self._observe()

    def text(self, row: int) -> str:
        """All that the row's observation holds, in words. It is empty for a paused row."""
        state = self._state(row)
        return "" if self.paused[row] else prompts.seat_text(state, self.seat)

    def legal_moves(self, row: int) -> dict[str, int]:
        """The row's legal actions, by their names."""
        state = self._state(row)
        legal = self.masks[row].nonzero()[0].tolist()
        return {state.action_name(self.seat, action): action for action in legal}

    def resample(self, k: int, seed: int) -> Batch:
        """A `Batch` of N * k determinizations: `k` for row 0, then `k` for row 1, and so on."""
        from runnerup.envs.core.batch import Batch  # A batch makes views too.

        k = self.game._checked_batch_size(k, "k (the batch size for each row)")
        self.game._checked_batch_size(len(self) * k, "batch size (rows times k)")
        return Batch(self.game, determinize(self.game, self._tables, self.seat, k, seed), False)

    def _state(self, row: int) -> State:
        from runnerup.envs.core.state import State  # A state makes views too.

        row = checks.integer("row", row, 0, len(self) - 1)
        return State(self.game, copy_tables(self._tables[row : row + 1]))

    def _observe(self) -> Floats:
        game = self.game
        out = np.zeros((len(self), game.observation_size), np.float32)
        by_seat = out.reshape(len(self), 1, -1)
        game._engine.fill_observations(self._tables, game._setups, ~self.paused, self.seat, by_seat)
        return out

    def _for_kernels(self) -> tuple[Floats, Bools]:
        """The observations and masks. Kernels index by them, and a user may have changed them."""
        observations, masks = self._observe(), self._masks[:, : self.game.num_actions].copy()
        for name, real in {"observations": observations, "masks": masks}.items():
            if name in vars(self) and not np.array_equal(vars(self)[name], real):
                raise ValueError(f"view.{name} has been changed, so this agent can't read it")
        return observations, masks

    def _pause(self, paused: Bools) -> None:
        """The seat may be somebody else's in these rows, so leave nothing of them to resample."""
        if paused.any():
            stand_in = self.game._new_tables(np.zeros(1, np.uint64))
            stand_in["done"] = 1
            as_bytes(self._tables)[paused] = as_bytes(stand_in)
            self._masks[paused] = np.arange(self._masks.shape[1]) == self.game.wait_action
            self.paused |= paused


def determinize(game: Game, tables: Records, seat: int, k: int, seed: int) -> Records:
    """`k` copies of each table, with a new future and with what `seat` doesn't know redrawn."""
    seeds = derive_seeds(checks.seed(seed), Purpose.RESAMPLE, len(tables) * k)
    copies = repeated(tables, k)
    beliefs = np.zeros(1, game._engine.belief_dtype)
    game._engine.redraw(copies, game._setups, seat, seeds, k, beliefs)
    return copies
