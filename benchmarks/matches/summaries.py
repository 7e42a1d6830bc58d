"""From the tallies of matches to each agent's results."""

import collections
import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from runnerup.base.arrays import Bools, Floats
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.schema.games import AnyGame, is_solo
from runnerup.benchmarks.schema.outcome import (
    SEARCH,
    AgentResult,
    Difference,
    Measure,
    Response,
    SeatResult,
    Timing,
)
from runnerup.benchmarks.stats.intervals import Estimate, Resampled, clear_signs
from runnerup.benchmarks.stats.tally import Tally


@dataclasses.dataclass(frozen=True)
class Side:
    """One of the agents of a match that has been played."""

    match: Match
    tally: Tally
    index: int

    @property
    def places(self) -> Bools:
        places: Bools = self.match.agent_at == self.index
        return places

    @property
    def rest(self) -> "Side":
        """The agent that fills the seats that are left."""
        return Side(self.match, self.tally, len(self.match.agents) - 1)

    def win_share(self, seat: int | None = None) -> Resampled:
        return self.tally.win_share(self.places, seat)

    def mean_return(self, seat: int | None = None) -> Resampled:
        return self.tally.mean_return(self.places, seat)

    def result(self, name: str) -> AgentResult:
        overall = self._in_seat(None)
        return AgentResult(
            name,
            int(self.places.sum()),
            overall.win_share,
            overall.mean_return,
            overall.return_interval,
            [self._in_seat(seat) for seat in range(len(self.places))],
            self.tally.interval_ratio(self.places),
        )

    def _in_seat(self, seat: int | None) -> SeatResult:
        returns = self.mean_return(seat)
        return SeatResult(
            self.win_share(seat).estimate(), returns.mean, returns.estimate_if_enough()
        )


@dataclasses.dataclass(frozen=True)
class Lead:
    """A `Difference` with its resamples."""

    first: str
    second: str
    against: str | None
    win_share: Resampled
    mean_return: Resampled

    def difference(self, sign: int) -> Difference:
        """`sign` is 1 or -1 if the first or the second is significantly better."""
        return Difference(
            self.first,
            self.second,
            self.against,
            self.win_share.estimate(),
            self.mean_return.mean,
            self.mean_return.estimate_if_enough(),
            better={1: self.first, -1: self.second}.get(sign),
        )


def labels_of(names: Iterable[str]) -> list[str]:
    """With a number after any that came before."""
    labels: list[str] = []
    for name in names:
        numbered = (f"{name} ({copy})" for copy in itertools.count(2))
        labels.append(
            next(each for each in itertools.chain([name], numbered) if each not in labels)
        )
    return labels


def paired_differences(game: AnyGame, groups: Mapping[str, Mapping[str, Side]]) -> list[Difference]:
    """Between each two of each group, which is keyed by whom they played against."""

    def leads() -> Iterator[Lead]:
        """Made anew for each pass, since the resamples of all pairs can take a gigabyte."""
        for against, sides in groups.items():
            wins = {label: side.win_share() for label, side in sides.items()}
            returns = {label: side.mean_return() for label, side in sides.items()}
            for a, b in itertools.combinations(sides, 2):
                yield Lead(a, b, against, wins[a] - wins[b], returns[a] - returns[b])

    signs = clear_signs(each.mean_return if is_solo(game) else each.win_share for each in leads())
    return [lead.difference(sign) for lead, sign in zip(leads(), signs, strict=True)]


def measure_of_gain(game: AnyGame, responses: Iterable[Response]) -> Measure:
    """A response is trained on return, which in most games is just the win share."""
    differ = returns_differ(each.result for each in responses)
    return "return" if differ or is_solo(game) else "win share"


def returns_differ(results: Iterable[AgentResult | Difference]) -> bool:
    """From the win shares."""
    return any(abs(each.mean_return - each.win_share.mean) > 1e-6 for each in results)


def gain_in(response: Response, measure: str) -> tuple[float, Estimate | None]:
    """`measure` is "return" or "win share"."""
    if measure == "return":
        return response.return_gain, response.return_gain_interval
    return response.gain.mean, response.gain


def lower_bound_of(responses: Iterable[Response], chosen: str, measure: str) -> float:
    """Search is tried on so few deals that it may lose the choice by luck, so it always counts.

    Each of the two low ends is wrong 2.5 times in 100.
    """
    intervals = [gain_in(each, measure)[1] for each in responses if each.method in (chosen, SEARCH)]
    return max([0.0, *(each.low for each in intervals if each)])


def timing_of(sides: Iterable[tuple[str, Side]]) -> list[Timing]:
    by_name: dict[str, list[Floats]] = collections.defaultdict(list)
    for name, side in sides:
        by_name[name] += [effort[side.places].sum(axis=0) for effort in side.tally.efforts]
    return [_timing(name, efforts) for name, efforts in by_name.items()]


def _timing(name: str, efforts: Sequence[Floats]) -> Timing:
    """The median job's, by decisions, so that a slow first call doesn't count."""
    decisions, *seconds = np.array(efforts).T[:3]
    replies = np.sum(efforts, axis=0)[3:].astype(int).tolist()
    clock, processor = (
        float(
            np.quantile(
                each / decisions.clip(1), 0.5, weights=decisions.clip(1), method="inverted_cdf"
            )
        )
        for each in seconds
    )
    return Timing(name, int(decisions.sum()), clock, processor, *replies)
