"""What each kind of measurement returns. `results.json` holds these same fields.

Pydantic reads the annotations and the validators when a file is loaded, and only then.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self, TypeAlias

import numpy as np
from pydantic import AfterValidator, PlainValidator, model_validator

from runnerup.base import checks
from runnerup.base.validation import STORED, THE_VALUE, Count, Figure, entries
from runnerup.benchmarks.schema.games import AnyGame, with_game
from runnerup.benchmarks.stats.intervals import Estimate
from runnerup.benchmarks.stats.over_seeds import Aggregate
from runnerup.benchmarks.stats.ratings import MOST_NAMES, Ratings

NASH_CONV, RATING, GAIN = "NashConv", "rating", "gain of a response"  # Measures of curves.
TRAINED, SEARCH = "trained", "search"  # The methods of a `Response` that are not shipped agents.
Measure: TypeAlias = Literal["win share", "return"]
# Each is beyond what a run writes. More would take hours to draw.
_MOST_EVENTS = 100
_MOST_SETTINGS = 1000
_MOST_MEASURES = 8
_Named = entries(1, MOST_NAMES)
_Game = Annotated[AnyGame, PlainValidator(lambda game: game)]  # `with_game` has checked it.


@dataclass(frozen=True)
class SeatResult:
    """An agent's win share and return in one seat, as in `AgentResult`."""

    win_share: Estimate
    mean_return: Figure
    return_interval: Estimate | None


@dataclass(frozen=True)
class AgentResult:
    """An agent's figures in one match, as means over the seats that it held.

    Attributes:
        seats: how many seats it held in each game.
        return_interval: the confidence interval of `mean_return`, from 30 deals on.
        by_seat: a `SeatResult` for each seat.
        interval_ratio: the width of the win share's confidence interval, as a share of its width if
            every game had a deal of its own.
    """

    name: str
    seats: Count
    win_share: Estimate
    mean_return: Figure
    return_interval: Estimate | None
    by_seat: list[SeatResult] = field(default_factory=list)
    interval_ratio: Figure | None = None


@dataclass(frozen=True)
class Difference:
    """A paired difference: `first` minus `second`, deal by deal.

    Attributes:
        against: the opponent that each met on its own. With None they met each other, and this is
            the mean difference between a seat of each in their two `Results.duels`.
        better: the better agent, if that is significant at a family-wise 5% (max-T bootstrap).
    """

    first: str
    second: str
    against: str | None
    win_share: Estimate
    mean_return: Figure
    return_interval: Estimate | None
    better: str | None


@dataclass(frozen=True)
class Timing:
    """What an agent's decisions cost on one thread. The last three are a `TextAgent`'s counts.

    Attributes:
        seconds_per_decision: the wall time.
        processor_seconds_per_decision: the CPU time.
    """

    name: str
    decisions: Count
    seconds_per_decision: Figure
    processor_seconds_per_decision: Figure
    asked: Count = 0
    asked_again: Count = 0
    played_at_random: Count = 0


@dataclass(frozen=True)
class Headline:
    """An agent's score over all line-ups of opponents in one event of a suite.

    Attributes:
        measure: "win share" or "return".
        mean: the mean over the line-ups.
        worst: the lowest, with a confidence interval that is corrected for its selection.
        worst_against: the name of that line-up.
    """

    agent: str
    measure: str
    mean: Estimate
    worst: Estimate
    worst_against: str


@dataclass(frozen=True)
class Payoffs:
    """The payoff tensor of the empirical game among some agents.

    Attributes:
        returns: [P, K, ..., K] for P seats and K agents. `returns[seat][a][b]...` is the seat's
            mean return with `agents[a]` in seat 0, `agents[b]` in seat 1, and so on.
    """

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
    """A learning curve.

    Attributes:
        values: the value of `measure` at each of `steps`.
        intervals: their confidence intervals, over deals or over runs, if there are any.
        cpu_seconds: the CPU time that training took to each point, if the run logged it.
    """

    name: str
    measure: str
    steps: list[Count]
    values: list[Figure]
    intervals: list[Estimate] = field(default_factory=list)
    cpu_seconds: list[Figure] = field(default_factory=list, compare=False)

    @model_validator(mode="after")
    def _has_a_value_at_each_step(self) -> Self:
        checks.items(f"{THE_VALUE}.values", self.values, len(self.steps))
        for name in ("intervals", "cpu_seconds"):
            checks.items(f"{THE_VALUE}.{name}", getattr(self, name) or self.steps, len(self.steps))
        return self


def _of_few_measures(curves: list[Curve]) -> list[Curve]:
    measures = {curve.measure for curve in curves}
    checks.integer("the number of the curves' measures", len(measures), 0, _MOST_MEASURES)
    return curves


_Curves = Annotated[list[Curve], entries(0, 2 * _MOST_SETTINGS), AfterValidator(_of_few_measures)]


@dataclass(frozen=True)
class CrossPlay:
    """Each agent's results against each opponent, on the same deals.

    Attributes:
        table: `table[a][b]` is the `AgentResult` of one seat of `a` against copies of `b`. In a
            solo game, `b` is "alone".
    """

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
    digests: dict[str, str] = field(default_factory=dict)


class _OfOneGame(_Provenance):
    @model_validator(mode="before")
    @classmethod
    def _has_its_game(cls, content: Any) -> Any:
        return with_game(content)


@dataclass(frozen=True)
class Results(_OfOneGame):
    """What `run_benchmark` returns, and a suite holds for each event.

    Attributes:
        cautions: warnings that a reader of these figures must see.
        digests: the SHA-256 of each agent's file, by its name in `command`.
        agents: an `AgentResult` for each, from the games that they played together. It is empty if
            there are more agents than seats.
        differences: a `Difference` for each two of `agents`, which doesn't depend on their order.
        duels: `duels[a][b]` is the `AgentResult` of one seat of `a` against copies of `b`. Files
            before version 3 have none: their `differences` hold only for the line-up of `agents`.
    """

    game: _Game
    deals: Count
    seed: Count
    agents: list[AgentResult]
    differences: list[Difference] = field(default_factory=list)
    cross_play: CrossPlay | None = None
    curves: _Curves = field(default_factory=list)
    timing: list[Timing] = field(default_factory=list, compare=False)
    headlines: Annotated[list[Headline], entries(0, 2 * MOST_NAMES)] = field(default_factory=list)
    payoffs: Payoffs | None = None
    duels: dict[str, dict[str, AgentResult]] = field(default_factory=dict)

    @model_validator(mode="after")
    def _has_a_seat_for_each_agent(self) -> Self:
        checks.items(f"{THE_VALUE}.agents", self.agents, 0, self.game.num_players)
        return self


@dataclass(frozen=True)
class SuiteResults(_Provenance):
    """What `run_suite` returns.

    Attributes:
        suite_deals: the suite's own number of deals. An event with fewer had only the first ones.
        events: the `Results` of each event, by its name.
        skipped: which agent declined which event, and why.
    """

    suite: str
    suite_version: Count
    suite_deals: Count
    events: Annotated[dict[str, Results], entries(0, _MOST_EVENTS)]
    skipped: list[str]


@dataclass(frozen=True)
class Response:
    """An approximate best response: one seat of `method` against copies of the agent.

    Attributes:
        gain: its win share minus the agent's own, on the same deals.
        return_gain: the same difference in return.
    """

    method: str
    deals: Count
    result: AgentResult
    gain: Estimate
    gain_by_seat: list[Estimate]
    return_gain: Figure
    return_gain_interval: Estimate | None


@dataclass(frozen=True)
class ExploitResults(_OfOneGame):
    """What `run_exploit` returns.

    Attributes:
        gain: that of the chosen response, in `measure`.
        lower_bound: a true best response gains at least this, with 95% confidence.
        responses: the trained `Response`, and that of `search`.
        shipped: those of our shipped agents.
        chosen: the method that was chosen for each measure.
        start: the agent whose weights the trained response began with.
        measure: "return", which a response is trained on, or "win share" where that is the same.
        searched: the policy that `search` was over, if any: "trained", or a shipped agent.
    """

    game: _Game
    agent: str
    seed: Count
    gain: Figure
    lower_bound: Figure
    responses: Annotated[list[Response], _Named]
    curves: _Curves
    shipped: Annotated[list[Response], entries(0, MOST_NAMES)] = field(default_factory=list)
    chosen: dict[str, str] = field(default_factory=dict)
    start: str | None = None
    measure: Measure = "win share"
    searched: str | None = None

    @model_validator(mode="after")
    def _has_chosen_among_its_own(self) -> Self:
        for method in self.chosen.values():
            checks.one_of(
                "chosen method", method, [each.method for each in self.responses + self.shipped]
            )
        return self


@dataclass(frozen=True)
class RunResult:
    """One training run of a sweep.

    Attributes:
        folder: the run's folder, relative to the sweep's.
        against: its `AgentResult` against each opponent.
        nash_conv: its exact NashConv, if the setting `nash_conv` was on.
        headlines: its `Headline` in each measure, if the sweep had a suite.
        diverged: the error with which its training diverged, if it did. Then it has no figures.
        cpu_seconds: the CPU time of its training, less compiling, evaluating and saving.
    """

    seed: Count
    folder: str
    against: dict[str, AgentResult]
    nash_conv: Figure | None = None
    headlines: list[Headline] = field(default_factory=list)
    diverged: str | None = None
    cpu_seconds: Figure | None = field(default=None, compare=False)


@dataclass(frozen=True)
class SuiteScore:
    """The `Aggregate` of the runs' means over a suite's line-ups, and of their worst cases."""

    measure: str
    mean: Aggregate
    worst: Aggregate


@dataclass(frozen=True)
class SettingResult:
    """The runs of a sweep that differ only in their seeds. If one diverged, it has no aggregates.

    Attributes:
        overall: the `Aggregate` over all runs and opponents.
        against: the `Aggregate` against each opponent.
        suite: a `SuiteScore` in each measure, if the sweep had a suite.
        line_ups: the `Aggregate` against each of that suite's line-ups.
    """

    name: str
    settings: dict[str, Any]
    runs: list[RunResult]
    overall: Aggregate | None
    against: Annotated[dict[str, Aggregate], entries(0, MOST_NAMES)]
    nash_conv: Aggregate | None = None
    suite: Annotated[list[SuiteScore], entries(0, _MOST_MEASURES)] = field(default_factory=list)
    line_ups: Annotated[dict[str, Aggregate], entries(0, MOST_NAMES)] = field(default_factory=dict)


@dataclass(frozen=True)
class SweepResults(_OfOneGame):
    """What `run_sweep` returns.

    Attributes:
        settings: a `SettingResult` for each arm and each combination of the varied values.
        nash_conv_of_exact: the NashConv of the agent `exact`, where there is one, for scale.
    """

    game: _Game
    deals: Count
    seed: Count
    settings: Annotated[list[SettingResult], entries(1, _MOST_SETTINGS)]
    curves: _Curves
    nash_conv_of_exact: Figure | None = None
    suite: str | None = None
    suite_version: Count | None = None

    @model_validator(mode="after")
    def _is_a_full_table(self) -> Self:
        rows: list[Collection[str]] = [each.against for each in self.settings if each.overall]
        runs = [run.against for each in self.settings for run in each.runs if not run.diverged]
        _check_same_rivals("settings", [*rows, *runs] or [()])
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
