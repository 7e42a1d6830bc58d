"""The sums that a match leaves, in memory that doesn't grow with its deals."""

import math
import zlib

import numpy as np

from runnerup.agents.match import Rotations
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.benchmarks.stats.intervals import Resampled, resample_means

MOST_GROUPS = 2048
# Sums are of integers, so the order in which jobs finish can't change how they round. Shares of
# a win among up to six, and rewards of up to six decimals, are whole multiples of this.
_UNITS = 60_000_000


class Tally:
    """Deal d belongs to group d mod 2,048. Groups are resampled whole, and so deals are."""

    def __init__(self, deals: int, players: int, seed: int) -> None:
        self.deals, self._seed = deals, seed
        groups = min(deals, MOST_GROUPS)
        self._shape = groups, 2, players, players  # Wins and returns, as Rotations has them.
        # A cross-play has a thousand tallies, so only those in play keep their sums unpacked.
        self._unpacked: Ints | None = None
        self._packed, self._deals_added = b"", 0
        self._lowest_return, self._highest_return = math.inf, -math.inf
        self.efforts: list[Floats] = []  # One for each job.

    def add(self, first: int, played: Rotations) -> None:
        outcomes = np.stack([played.wins, played.returns], axis=1)
        if self._unpacked is None:
            self._unpacked = np.zeros(self._shape, np.int64)
        groups = (first + np.arange(len(outcomes))) % len(self._unpacked)
        np.add.at(self._unpacked, groups, np.rint(outcomes * _UNITS).astype(np.int64))
        self._deals_added += len(outcomes)
        if self._deals_added == self.deals:
            self._packed, self._unpacked = zlib.compress(self._unpacked.tobytes(), level=1), None
        self._lowest_return = min(self._lowest_return, float(played.returns.min()))
        self._highest_return = max(self._highest_return, float(played.returns.max()))
        self.efforts.append(played.effort)

    def win_share(self, places: Bools, seat: int | None = None) -> Resampled:
        """Of an average one of those places in the line-up; in all seats, or in one."""
        return Resampled(self._mean_of(0, places, seat), self.deals, 0, 1)

    def mean_return(self, places: Bools, seat: int | None = None) -> Resampled:
        bounds = self._lowest_return, self._highest_return
        return Resampled(self._mean_of(1, places, seat), self.deals, *bounds)

    def mean_returns(self) -> Floats:
        """[rotation, place]"""
        means: Floats = self._sums[:, 1].sum(axis=0) / (self.deals * _UNITS)
        return means

    def interval_ratio(self, places: Bools) -> float | None:
        """The win share's standard error, over what it would be with a new deal for every game."""
        wins = self._sums[:, 0][..., places]
        by_rotation = wins.sum(axis=2) / self._sizes[:, None]
        if not np.ptp(by_rotation, axis=0).any():
            return None
        duplicate = (wins.sum(axis=(1, 2)) / self._sizes).var()
        return round(math.sqrt(duplicate / by_rotation.var(axis=0).sum()), 6)

    @property
    def _sums(self) -> Ints:
        """Once all deals have been added."""
        return np.frombuffer(zlib.decompress(self._packed), np.int64).reshape(self._shape)

    @property
    def _sizes(self) -> Ints:
        groups = self._shape[0]
        return self.deals // groups + (np.arange(groups) < self.deals % groups)

    def _mean_of(self, measure: int, places: Bools, seat: int | None) -> Floats:
        counted = np.broadcast_to(places, (len(places), len(places)))
        if seat is not None:
            rotation, place = np.indices(counted.shape)
            counted = counted & ((place + rotation) % len(places) == seat)
        sums = self._sums[:, measure][:, counted].sum(axis=1)
        return resample_means(sums, self._sizes * counted.sum() * _UNITS, self._seed)
