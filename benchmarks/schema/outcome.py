"""What each kind of measurement returns. `results.json` holds these same fields.

Pydantic reads the annotations and the validators when a file is loaded, and only then.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from pydantic import AfterValidator, PlainValidator, model_validator

from runnerup.base import checks
from runnerup.base.validation import STORED, THE_VALUE, Count, Figure, entries
from runnerup.benchmarks.schema.games import AnyGame, with_game
from runnerup.benchmarks.stats.intervals import Estimate
from runnerup.benchmarks.stats.over_seeds import Aggregate
from runnerup.benchmarks.stats.ratings import MOST_NAMES, Ratings

NASH_CONV, RATING, GAIN = "NashConv", "rating", "gain of a response"  # Measures of curves.
# Each is beyond what a run writes. More would take hours to draw.
_MOST_EVENTS = 100
_MOST_SETTINGS = 1000
_MOST_MEASURES = 8
_Named = entries(1, MOST_NAMES)
_Game = Annotated[AnyGame, PlainValidator(lambda game: game)]  # `with_game` has checked it.


@dataclass(frozen=True)
class SeatResult:
    """An agent's figures in one seat."""

    win_share: Estimate
    mean_return: Figure
    return_interval: Estimate | None


@dataclass(frozen=True)
class AgentResult:
    """An agent's figures in one match."""

    name: str
    seats: Count  # How many it held in each game. Its figures are for one of them.
    win_share: Estimate
    mean_return: Figure
    return_interval: Estimate | None
    by_seat: list[SeatResult] = field(default_factory=list)
    # The width of the win share's interval, over its width if every game had its own deal.
    interval_ratio: Figure | None = None


@dataclass(frozen=True)
class Difference:
    """`first` less `second`, deal by deal: at one table, or each alone `against` a third."""

    first: str
    second: str
    against: str | None
    win_share: Estimate
    mean_return: Figure
    return_interval: Estimate | None
    better: str | None  # Named only if significant at a family-wise 5% (max-T bootstrap).


@dataclass(frozen=True)
class Timing:
    """What an agent's decisions cost, on one thread, and a `TextAgent`'s `reply_counts`."""

    name: str
    decisions: Count
    seconds_per_decision: Figure
    processor_seconds_per_decision: Figure
    asked: Count = 0
    asked_again: Count = 0
    played_at_random: Count = 0


@dataclass(frozen=True)
class Headline:
    """An agent's mean over an event's tables, and its worst table."""

    agent: str
    measure: str  # "win share" or "return".
    mean: Estimate
    worst: Estimate
    worst_against: str


@dataclass(frozen=True)
class Payoffs:
    """`returns[seat][a][b]...` is the seat's mean return with `agents[a]` in seat 0, and so on."""

    agents: list[str]
    returns: list[Any]

    @model_validator(mode="after")
    def _is_a_tensor(self) -> Self:
        tensor = np.array(self.returns, np.float64)
        if tensor.shape[1:] != (len(self.agents),) * len(tensor) or not np.isfinite(tensor).all():
            raise ValueError(f"{THE_VALUE}.returns must have a number for each seat and line-up")
        return self


@dataclass(frozen=True)
class Curve:
    """Learning: a value at each number of steps, with 95% intervals over deals, or over runs."""

    name: str
    measure: str
    steps: list[Count]
    values: list[Figure]
    intervals: list[Estimate] = field(default_factory=list)

    @model_validator(mode="after")
    def _has_a_value_at_each_step(self) -> Self:
        checks.items(f"{THE_VALUE}.values", self.values, len(self.steps))
        checks.items(f"{THE_VALUE}.intervals", self.intervals or self.steps, len(self.steps))
        return self


def _of_few_measures(curves: list[Curve]) -> list[Curve]:
    measures = {curve.measure for curve in curves}
    checks.integer("the number of the curves' measures", len(measures), 0, _MOST_MEASURES)
    return curves


_Curves = Annotated[list[Curve], entries(0, 2 * _MOST_SETTINGS), AfterValidator(_of_few_measures)]


@dataclass(frozen=True)
class CrossPlay:
    """`table[a][b]` is one `a` against a table of `b`. In a solo game, `b` is "alone"."""

    table: Annotated[dict[str, Annotated[dict[str, AgentResult], _Named]], _Named]
    differences: list[Difference]
    ratings: Ratings | None

    @model_validator(mode="after")
    def _is_a_full_table(self) -> Self:
        _check_same_rivals("table", self.table.values())
        return self


@dataclass(frozen=True, kw_only=True)
class _Provenance:
    __pydantic_config__ = STORED  # The dataclasses within inherit it.

    command: str = ""
    versions: dict[str, str] = field(default_factory=dict, compare=False)
    cautions: list[str] = field(default_factory=list)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        """An older release's pickle lacks the newer fields."""
        for each in fields(self):
            if callable(each.default_factory):
                vars(self)[each.name] = each.default_factory()
        vars(self).update(saved)


class _OfOneGame(_Provenance):
    @model_validator(mode="before")
    @classmethod
    def _has_its_game(cls, content: Any) -> Any:
        return with_game(content)


@dataclass(frozen=True)
class Results(_OfOneGame):
    """What `run_benchmark` returns, and a suite holds for each event."""

    game: _Game
    deals: Count
    seed: Count
    agents: list[AgentResult]  # At one table; none if there are more agents than seats.
    differences: list[Difference] = field(default_factory=list)
    cross_play: CrossPlay | None = None
    curves: _Curves = field(default_factory=list)
    timing: list[Timing] = field(default_factory=list, compare=False)
    headlines: Annotated[list[Headline], entries(0, 2 * MOST_NAMES)] = field(default_factory=list)
    payoffs: Payoffs | None = None

    @model_validator(mode="after")
    def _has_a_seat_for_each_agent(self) -> Self:
        checks.items(f"{THE_VALUE}.agents", self.agents, 0, self.game.num_players)
        return self


@dataclass(frozen=True)
class SuiteResults(_Provenance):
    """What `run_suite` returns. `skipped` says which agent declined which event, and why."""

    suite: str
    suite_version: Count
    suite_deals: Count  # Results with fewer are for the suite's first deals only.
    events: Annotated[dict[str, Results], entries(0, _MOST_EVENTS)]
    skipped: list[str]


@dataclass(frozen=True)
class Response:
    """One seat of `method` against a table of the agent. Gains are over the agent's own result."""

    method: str
    deals: Count
    result: AgentResult
    gain: Estimate
    gain_by_seat: list[Estimate]
    return_gain: Figure
    return_gain_interval: Estimate | None


@dataclass(frozen=True)
class ExploitResults(_OfOneGame):
    """What `run_exploit` returns."""

    game: _Game
    agent: str
    seed: Count
    gain: Figure  # Of the chosen response: in win share, or in a solo game in return.
    lower_bound: Figure  # The true best response gains at least this, with 95% confidence.
    responses: Annotated[list[Response], _Named]  # Those that it trained, or that search.
    curves: _Curves
    shipped: Annotated[list[Response], entries(0, MOST_NAMES)] = field(default_factory=list)
    chosen: dict[str, str] = field(default_factory=dict)  # A method for each measure.
    start: str | None = None  # The agent whose weights the trained response began with.

    @model_validator(mode="after")
    def _has_chosen_among_its_own(self) -> Self:
        for method in self.chosen.values():
            checks.one_of(
                "chosen method", method, [each.method for each in self.responses + self.shipped]
            )
        return self


@dataclass(frozen=True)
class RunResult:
    """One training run of a sweep, against each opponent."""

    seed: Count
    folder: str  # From the sweep's own.
    against: dict[str, AgentResult]
    nash_conv: Figure | None = None  # Exact, with the setting of that name.


@dataclass(frozen=True)
class SettingResult:
    """The runs of a sweep that differ only in their seeds."""

    name: str
    settings: dict[str, Any]
    runs: list[RunResult]
    overall: Aggregate
    against: Annotated[dict[str, Aggregate], _Named]
    nash_conv: Aggregate | None = None


@dataclass(frozen=True)
class SweepResults(_OfOneGame):
    """What `run_sweep` returns."""

    game: _Game
    deals: Count
    seed: Count
    settings: Annotated[list[SettingResult], entries(1, _MOST_SETTINGS)]
    curves: _Curves
    nash_conv_of_exact: Figure | None = None  # For scale, where there is such an agent.

    @model_validator(mode="after")
    def _is_a_full_table(self) -> Self:
        rows: list[Collection[str]] = [setting.against for setting in self.settings]
        runs = [run.against for setting in self.settings for run in setting.runs]
        _check_same_rivals("settings", [*rows, *runs])
        return self


AnyResults: TypeAlias = Results | SuiteResults | ExploitResults | SweepResults


def _check_same_rivals(name: str, rows: Iterable[Collection[str]]) -> None:
    first, *others = rows
    for row in others:
        if set(row) != set(first):
            raise ValueError(
                f"{THE_VALUE}.{name} must have the same opponents throughout, "
                f"not {checks.shown(list(first))} and {checks.shown(list(row))}"
            )
