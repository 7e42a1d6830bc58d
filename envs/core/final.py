"""The games that have ended in a batch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from runnerup.base.arrays import Bools, Floats, Records, Words
from runnerup.envs.kernels.tables import as_bytes, from_bytes, widened

if TYPE_CHECKING:
    from runnerup.envs.core.game import Game


class Final:
    """How the last game to end in each row ended. A row is zeros until one has."""

    def __init__(self, game: Game, num_rows: int) -> None:
        self._game = game
        # Plain bytes, since an unpickled record array would miss Numba's fast path.
        self._rows = np.zeros((num_rows, game._engine.table_dtype.itemsize), np.uint8)
        self._observations: Floats | None = None
        self._unobserved = np.zeros(num_rows, np.bool_)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved, _rows=widened(saved["_rows"], saved["_game"]._engine.table_dtype))

    @property
    def observations(self) -> Floats:
        """[N, P, D], refilled when it is asked for after more games have ended."""
        game = self._game
        if self._observations is None:
            shape = (len(self._rows), game.num_players, game.observation_size)
            self._observations = np.zeros(shape, np.float32)
        if self._unobserved.any():
            game._engine.fill_observations(
                self._tables, game._setups, self._unobserved, 0, self._observations
            )
            self._unobserved[:] = False
        return self._observations

    @property
    def returns(self) -> Floats:
        """[N, P]"""
        return self._by_seat("returns")

    @property
    def win_shares(self) -> Floats:
        """[N, P], 1/k for each of k winners."""
        return self._by_seat("win_shares")

    @property
    def winners(self) -> Bools:
        """[N, P]"""
        return self.win_shares > 0

    @property
    def seeds(self) -> Words:
        """[N]"""
        seeds: Words = self._tables["seed"].copy()
        return seeds

    @property
    def _tables(self) -> Records:
        return from_bytes(self._rows, self._game._engine.table_dtype)

    def _by_seat(self, field: str) -> Floats:
        return self._tables[field][:, : self._game.num_players].copy()

    def _keep(self, tables: Records, where: Bools) -> None:
        self._rows[where] = as_bytes(tables)[where]
        self._unobserved |= where
