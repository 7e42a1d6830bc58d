"""From the tallies of matches to each agent's results."""

import collections
import dataclasses
import itertools
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from runnerup.agents.naming.catalogue import AgentSource, name_of
from runnerup.base.arrays import Bools, Floats
from runnerup.benchmarks.matches.duplicate import Match
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import AgentResult, Difference, Response, SeatResult, Timing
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


def labels_of(agents: Iterable[AgentSource | str]) -> list[str]:
    """Their names, with a number after any that came before."""
    labels: list[str] = []
    for name in map(name_of, agents):
        numbered = (f"{name} ({copy})" for copy in itertools.count(2))
        labels.append(
            next(each for each in itertools.chain([name], numbered) if each not in labels)
        )
    return labels


def paired_differences(
    groups: Mapping[str | None, Mapping[str, Side]], signs: list[int] | None = None
) -> list[Difference]:
    """Between each two of each group, which is keyed by whom they played against.

    `signs` say who is better, if another test than `clear_signs` has decided that.
    """
    pairs = [
        (first, second, against, sides[first], sides[second])
        for against, sides in groups.items()
        for first, second in itertools.combinations(sides, 2)
    ]
    wins = [one.win_share() - other.win_share() for *_, one, other in pairs]
    returns = [one.mean_return() - other.mean_return() for *_, one, other in pairs]
    signs = signs or clear_signs(returns if pairs and is_solo(pairs[0][3].match.game) else wins)
    return [
        Difference(
            first,
            second,
            against,
            won.estimate(),
            returned.mean,
            returned.estimate_if_enough(),
            better={1: first, -1: second}.get(sign),
        )
        for (first, second, against, *_), won, returned, sign in zip(
            pairs, wins, returns, signs, strict=True
        )
    ]


def gain_in(response: Response, measure: str) -> tuple[float, Estimate | None]:
    """`measure` is "return" or "win share"."""
    if measure == "return":
        return response.return_gain, response.return_gain_interval
    return response.gain.mean, response.gain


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
