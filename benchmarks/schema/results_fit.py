"""Whether the parts of loaded results fit together, so that a report can be made of them."""

from collections.abc import Collection, Iterable

from runnerup.base import checks
from runnerup.benchmarks.schema.outcome import (
    CrossPlay,
    Curve,
    ExploitResults,
    Results,
    SuiteResults,
    SweepResults,
)
from runnerup.benchmarks.stats.ratings import MOST_AGENTS, Ratings

# Each is beyond what a run writes. More would take hours to draw.
MOST_EVENTS = 100
MOST_SETTINGS = 1000
MOST_CURVES = 2 * MOST_SETTINGS
_MOST_MEASURES = 8
_MOST_NAMES = 2 * MOST_AGENTS


def check_fit(part: object, name: str) -> None:
    """The parts within `part` have been checked already."""
    match part:
        case Curve():
            checks.items(f"{name}.values", part.values, len(part.steps))
            if part.intervals:
                checks.items(f"{name}.intervals", part.intervals, len(part.steps))
        case Ratings():
            _check_count(f"{name}.elo", part.elo, 1, _MOST_NAMES)
            for cycle in part.cycles:
                _check_count(f"each of {name}.cycles", cycle, 2, _MOST_NAMES)
        case CrossPlay():
            _check_count(f"{name}.table", part.table, 1, _MOST_NAMES)
            _check_same_rivals(f"{name}.table", part.table.values())
        case Results():
            _check_count(f"{name}.agents", part.agents, 0, part.game.num_players)
            _check_curves(name, part.curves)
        case SuiteResults():
            _check_count(f"{name}.events", part.events, 0, MOST_EVENTS)
        case ExploitResults():
            _check_count(f"{name}.responses", part.responses, 1, _MOST_NAMES)
            _check_curves(name, part.curves)
        case SweepResults():
            _check_count(f"{name}.settings", part.settings, 1, MOST_SETTINGS)
            rows: list[Collection[str]] = [setting.against for setting in part.settings]
            runs = [run.against for setting in part.settings for run in setting.runs]
            _check_same_rivals(f"{name}.settings", [*rows, *runs])
            _check_curves(name, part.curves)


def _check_count(name: str, entries: Collection[object], fewest: int, most: int) -> None:
    checks.items(name, range(len(entries)), fewest, most)


def _check_same_rivals(name: str, rows: Iterable[Collection[str]]) -> None:
    first, *others = rows
    _check_count(f"the opponents in {name}", first, 1, _MOST_NAMES)
    for row in others:
        if set(row) != set(first):
            raise ValueError(
                f"{name} must have the same opponents throughout, "
                f"not {checks.shown(list(first))} and {checks.shown(list(row))}"
            )


def _check_curves(name: str, curves: list[Curve]) -> None:
    _check_count(f"{name}.curves", curves, 0, MOST_CURVES)
    measures = {curve.measure for curve in curves}
    _check_count(f"the measures of {name}.curves", measures, 0, _MOST_MEASURES)
