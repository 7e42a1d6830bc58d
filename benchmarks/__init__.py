"""Evaluating agents: matches, suites, best responses, sweeps and their reports."""

from runnerup.benchmarks.report.combining import combine_results
from runnerup.benchmarks.schema.outcome import (
    AgentResult,
    CrossPlay,
    Curve,
    Difference,
    ExploitResults,
    Headline,
    Payoffs,
    Response,
    Results,
    RunResult,
    SeatResult,
    SettingResult,
    SuiteResults,
    SuiteScore,
    SweepResults,
    Timing,
)
from runnerup.benchmarks.schema.results_file import load_results
from runnerup.benchmarks.stats.intervals import Estimate
from runnerup.benchmarks.stats.over_seeds import Aggregate, interquartile_mean
from runnerup.benchmarks.stats.ratings import Ratings, rate_agents
from runnerup.benchmarks.studies.benchmark import run_benchmark
from runnerup.benchmarks.studies.exploit import run_exploit
from runnerup.benchmarks.studies.publish import write_report
from runnerup.benchmarks.studies.suite import run_suite
from runnerup.benchmarks.studies.sweep import run_sweep

__all__ = [
    "AgentResult",
    "Aggregate",
    "CrossPlay",
    "Curve",
    "Difference",
    "Estimate",
    "ExploitResults",
    "Headline",
    "Payoffs",
    "Ratings",
    "Response",
    "Results",
    "RunResult",
    "SeatResult",
    "SettingResult",
    "SuiteResults",
    "SuiteScore",
    "SweepResults",
    "Timing",
    "combine_results",
    "interquartile_mean",
    "load_results",
    "rate_agents",
    "run_benchmark",
    "run_exploit",
    "run_suite",
    "run_sweep",
    "write_report",
]
