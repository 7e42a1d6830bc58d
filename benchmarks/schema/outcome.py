"""What each kind of measurement returns. `results.json` holds these same fields."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias

from runnerup.benchmarks.stats.intervals import Estimate
from runnerup.benchmarks.stats.over_seeds import Aggregate
from runnerup.benchmarks.stats.ratings import Ratings
from runnerup.envs.core.game import Game


@dataclass(frozen=True)
class SeatResult:
    """An agent's figures in one seat."""

    win_share: Estimate
    mean_return: float
    return_interval: Estimate | None


@dataclass(frozen=True)
class AgentResult:
    """An agent's figures in one match."""

    name: str
    seats: int  # How many it held in each game. Its figures are for one of them.
    win_share: Estimate
    mean_return: float
    return_interval: Estimate | None
    by_seat: list[SeatResult] = field(default_factory=list)
    # The width of the win share's interval, over its width if every game had its own deal.
    interval_ratio: float | None = None


@dataclass(frozen=True)
class Difference:
    """`first` less `second`, deal by deal: at one table, or each alone `against` a third."""

    first: str
    second: str
    against: str | None
    win_share: Estimate
    mean_return: float
    return_interval: Estimate | None
    better: str | None  # Named only if it is clear, with all the comparisons allowed for.


@dataclass(frozen=True)
class Timing:
    """What an agent's decisions cost, on one thread."""

    name: str
    decisions: int
    seconds_per_decision: float
    processor_seconds_per_decision: float


@dataclass(frozen=True)
class Curve:
    """Learning: a value at each number of steps, and over several runs an interval too."""

    name: str
    measure: str
    steps: list[int]
    values: list[float]
    intervals: list[Estimate] = field(default_factory=list)


@dataclass(frozen=True)
class CrossPlay:
    """`table[a][b]` is one `a` against a table of `b`. In a solo game, `b` is "alone"."""

    table: dict[str, dict[str, AgentResult]]
    differences: list[Difference]
    ratings: Ratings | None


@dataclass(frozen=True, kw_only=True)
class _Provenance:
    command: str = ""
    versions: dict[str, str] = field(default_factory=dict, compare=False)
    cautions: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Results(_Provenance):
    """What `run_benchmark` returns, and a suite holds for each event."""

    game: Game
    deals: int
    seed: int
    agents: list[AgentResult]  # At one table; none if there are more agents than seats.
    differences: list[Difference] = field(default_factory=list)
    cross_play: CrossPlay | None = None
    curves: list[Curve] = field(default_factory=list)
    timing: list[Timing] = field(default_factory=list, compare=False)


@dataclass(frozen=True)
class SuiteResults(_Provenance):
    """What `run_suite` returns. `skipped` says which agent declined which event, and why."""

    suite: str
    suite_version: int
    suite_deals: int  # Results with fewer are for the suite's first deals only.
    events: dict[str, Results]
    skipped: list[str]


@dataclass(frozen=True)
class Response:
    """One seat of `method` against a table of the agent. Gains are over the agent's own result."""

    method: str
    deals: int
    result: AgentResult
    gain: Estimate
    gain_by_seat: list[Estimate]
    return_gain: float
    return_gain_interval: Estimate | None


@dataclass(frozen=True)
class ExploitResults(_Provenance):
    """What `run_exploit` returns."""

    game: Game
    agent: str
    seed: int
    gain: float  # In win share, of the better response.
    lower_bound: float  # The true best response gains at least this, with 95% confidence.
    responses: list[Response]
    curves: list[Curve]


@dataclass(frozen=True)
class RunResult:
    """One training run of a sweep, against each opponent."""

    seed: int
    folder: str  # From the sweep's own.
    against: dict[str, AgentResult]


@dataclass(frozen=True)
class SettingResult:
    """The runs of a sweep that differ only in their seeds."""

    name: str
    settings: dict[str, Any]
    runs: list[RunResult]
    overall: Aggregate
    against: dict[str, Aggregate]


@dataclass(frozen=True)
class SweepResults(_Provenance):
    """What `run_sweep` returns."""

    game: Game
    deals: int
    seed: int
    settings: list[SettingResult]
    curves: list[Curve]


AnyResults: TypeAlias = Results | SuiteResults | ExploitResults | SweepResults


def is_solo(game: Game) -> bool:
    """With no rival, agents are compared by their return and not their win share."""
    return game.num_players == 1
