"""Many games, stepped together in native code."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints, Records, Words, read_only
from runnerup.envs.core.final import Final
from runnerup.envs.core.state import State
from runnerup.envs.core.view import View
from runnerup.envs.kernels.masks import draw_legal, first_illegal, packed, padded_masks, repack
from runnerup.envs.kernels.streams import Purpose, derive_from_each
from runnerup.envs.kernels.tables import as_bytes, copy_tables, from_bytes, widened

if TYPE_CHECKING:
    from runnerup.envs.core.game import Game


class Batch:
    """N games of P seats, one in each row. Each step refills its arrays, so copy what you keep.

    Attributes:
        observations: [N, P, D] float32, each seat's observation.
        masks: [N, P, A] bool, the read-only action masks. An idle seat has only `game.wait_action`.
        to_act: [N, P] bool, read-only, the seats that must act.
    """

    def __init__(self, game: Game, tables: Records, auto_reset: bool) -> None:
        self.game = game
        self.auto_reset = auto_reset
        self._tables = tables
        self._all_rows = np.ones(len(tables), np.bool_)
        self._action_seed = int(tables["seed"][0])
        self._num_draws = 0

        seats = (len(tables), game.num_players)
        self._masks = padded_masks(seats, game.num_actions)
        self._packed_masks = packed(self._masks)
        self._to_act = np.zeros(seats, np.bool_)
        # Kernels fill their own name for it, in case a user reshapes or replaces the public one.
        self._observations = np.zeros((*seats, game.observation_size), np.float32)
        self.observations: Floats = self._observations.view()
        self.masks: Bools = read_only(self._masks[..., : game.num_actions])
        self.to_act: Bools = read_only(self._to_act)
        self.final = Final(game, len(tables))
        self.final._keep(tables, self.done)
        self._refresh(self._all_rows)

    def __len__(self) -> int:
        return len(self._tables)

    @property
    def seeds(self) -> Words:
        """[N] uint64, the seed of the game that is now in each row."""
        seeds: Words = self._tables["seed"].copy()
        return seeds

    @property
    def done(self) -> Bools:
        """[N] bool, where a finished game is waiting, which never happens with auto-reset."""
        done: Bools = self._tables["done"] != 0
        return done

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> tuple[Floats, Bools]:
        """Play `actions` [N, P], and return the rewards [N, P] and where a game is over [N].

        With auto-reset such a row has already begun its next game, and `final` has the one that
        ended. Rows outside `where` stand still. One illegal action stops the whole step.
        """
        game, rows = self.game, self._checked_rows(where)
        chosen = checks.integer_array("actions", actions, self._to_act.shape, copy=False)
        row, seat = first_illegal(self._packed_masks, rows, chosen)
        if row >= 0:
            raise self._illegal(row, seat, np.asarray(actions)[row, seat])

        rewards, done = np.zeros(self._to_act.shape), np.empty(len(self), np.bool_)
        game._engine.step(
            self._tables,
            game._setups,
            rows,
            chosen,
            bool(self.auto_reset),
            self.final._tables,
            self.final._unobserved,
            rewards,
            done,
            self._masks,
            self._packed_masks,
            self._to_act,
            self._observations,
        )
        return rewards, done

    def reset(self, where: ArrayLike | None = None) -> None:
        """Begin the next game, the one that auto-reset would, in all rows or in some."""
        rows = self._checked_rows(where)
        seeds = derive_from_each(self._tables["seed"], Purpose.NEXT_GAME)
        self.game._engine.start(self._tables, self.game._setups, rows, seeds)
        self._refresh(rows)

    def random_actions(self) -> Ints:
        """[N, P], a uniformly drawn legal action for every seat. The batch's seed decides them."""
        self._num_draws += 1
        return draw_legal(self._packed_masks, self._action_seed, self._num_draws)

    def view(self, seat: int) -> View:
        """What an agent in `seat` gets: a view with N rows."""
        return View(self.game, self._tables, self._masks, self.game._checked_seat(seat))

    def state(self, row: int) -> State:
        """A copy of one row, as a `State`."""
        row = checks.integer("row", row, 0, len(self) - 1)
        return State(self.game, copy_tables(self._tables[row : row + 1]))

    def global_states(self) -> Floats:
        """[N, S] float32, as in `game.state_layout`. They hold all secrets, for a critic."""
        return self.game._global_states(self._tables)

    def __getstate__(self) -> tuple[Any, ...]:
        draws = self._action_seed, self._num_draws
        return self.game, as_bytes(self._tables), self.auto_reset, self.final, draws

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        # Made afresh, since a copy's read-only windows would not follow its own arrays.
        game, rows, auto_reset, final, draws = saved
        dtype = game._engine.table_dtype
        Batch.__init__(self, game, from_bytes(widened(rows, dtype), dtype), auto_reset)
        self.final = copy.deepcopy(final)
        self._action_seed, self._num_draws = draws

    def _checked_rows(self, where: ArrayLike | None) -> Bools:
        return self._all_rows if where is None else checks.flag_array("where", where, len(self))

    def _illegal(self, row: int, seat: int, action: int) -> ValueError:
        state = self.state(row)
        try:
            cause = state._illegal(seat, state._checked_action(seat, action))
        except ValueError as outside_the_action_space:
            cause = outside_the_action_space
        return ValueError(f"row {row} (seed {state.seed}): {cause}")

    def _refresh(self, rows: Bools) -> None:
        engine, setups = self.game._engine, self.game._setups
        engine.fill_masks(self._tables, setups, rows, self._masks, self._to_act)
        repack(self._masks, rows, self._packed_masks)
        engine.fill_observations(self._tables, setups, rows, 0, self._observations)
