"""`results.csv`: one row for each number."""

import csv
import io
from collections.abc import Iterator
from typing import Any

from runnerup.base.text import as_typed, printable
from runnerup.benchmarks.matches.summaries import labels_of, lower_bound_of
from runnerup.benchmarks.report.exploit_blocks import headline_of
from runnerup.benchmarks.report.open_ends import with_open_ratings
from runnerup.benchmarks.schema.games import AnyGame, about
from runnerup.benchmarks.schema.outcome import (
    AgentResult,
    AnyResults,
    Difference,
    ExploitResults,
    Headline,
    Results,
    SeatResult,
    SuiteResults,
    SweepResults,
)
from runnerup.benchmarks.stats.intervals import Estimate

COLUMNS = [
    *("game", "options", "deals", "agent", "less", "against", "seat"),
    *("measure", "value", "low", "high", "event"),
]
_STARTS_A_FORMULA = ("=", "+", "-", "@")
_Rows = Iterator[dict[str, Any]]


def as_csv(results: AnyResults) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    writer.writerows({key: _inert(value) for key, value in row.items()} for row in _rows(results))
    return text.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet would run a name that looks like a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(_STARTS_A_FORMULA) + printable(value)


def _rows(results: AnyResults) -> _Rows:
    match results:
        case SuiteResults():
            for name, event in results.events.items():
                yield from _under(_rows(event), event=name)
        case Results():
            yield from _under(
                _matches(with_open_ratings(results)), **_game(results.game), deals=results.deals
            )
        case ExploitResults():
            yield from _under(_exploit(results), **_game(results.game), against=results.agent)
        case SweepResults():
            yield from _under(_sweep(results), **_game(results.game), deals=results.deals)


def _matches(results: Results) -> _Rows:
    for label, agent in zip(labels_of(a.name for a in results.agents), results.agents, strict=True):
        yield from _under(_agent(agent), agent=label)
    for label, row in results.duels.items():
        for rival, cell in row.items():
            yield from _under(_figures(cell, "_in_duel"), agent=label, against=rival)
    suffix = "_difference" if results.duels else "_difference_in_line_up"
    yield from _differences(results.differences, suffix)
    if cross_play := results.cross_play:
        for label, row in cross_play.table.items():
            for rival, cell in row.items():
                yield from _under(_agent(cell), agent=label, against=rival)
        yield from _differences(cross_play.differences, "_difference")
        for label, elo in (cross_play.ratings.elo if cross_play.ratings else {}).items():
            yield _row("rating", elo.mean, elo, agent=label)
    yield from _headlines(results.headlines)
    for timing in results.timing:
        replies = ["asked", "asked_again", "played_at_random"] * bool(timing.asked)
        for measure in ["seconds_per_decision", "processor_seconds_per_decision", *replies]:
            yield _row(measure, getattr(timing, measure), None, agent=timing.name)


def _exploit(results: ExploitResults) -> _Rows:
    responses, (measure, method, *_) = results.responses + results.shipped, headline_of(results)
    yield _row("gain_lower_bound", lower_bound_of(responses, method, measure), None)
    for each in responses:
        gains = [(None, each.gain), *enumerate(each.gain_by_seat)]
        rows = [
            *_agent(each.result),
            *(_row("gain", gain.mean, gain, seat=seat) for seat, gain in gains),
            _row("return_gain", each.return_gain, each.return_gain_interval),
        ]
        yield from _under(iter(rows), agent=each.method, deals=each.deals)


def _sweep(results: SweepResults) -> _Rows:
    for setting in results.settings:
        aggregates = [
            ("interquartile_mean", None, setting.overall),
            *(("interquartile_mean", *each) for each in setting.against.items()),
            ("nash_conv", None, setting.nash_conv),
            *(("interquartile_mean", *each) for each in setting.line_ups.items()),
        ]
        for score in setting.suite:
            mean, worst = _names_of_a_headline(score.measure)
            aggregates += [(mean, None, score.mean), (worst, None, score.worst)]
        for measure, rival, each in aggregates:
            if each:
                labels = {"agent": setting.name, "against": rival}
                yield _row(measure, each.interquartile_mean, each.interval, **labels)
        for run in setting.runs:
            figures = {"nash_conv": run.nash_conv, "cpu_seconds": run.cpu_seconds}
            for measure, figure in (figures | ({"diverged": 1} if run.diverged else {})).items():
                if figure is not None:
                    yield _row(measure, figure, None, agent=run.folder)
            for rival, result in run.against.items():
                yield from _under(_agent(result), agent=run.folder, against=rival)
            yield from _headlines(run.headlines)


def _headlines(headlines: list[Headline]) -> _Rows:
    for each in headlines:
        mean, worst = _names_of_a_headline(each.measure)
        yield _row(mean, each.mean.mean, each.mean, agent=each.agent)
        yield _row(worst, each.worst.mean, each.worst, agent=each.agent, against=each.worst_against)


def _names_of_a_headline(measure: str) -> tuple[str, str]:
    stem = measure.replace(" ", "_")
    return f"{stem}_over_tables", f"{stem}_at_worst_table"


def _agent(result: AgentResult) -> _Rows:
    yield from _figures(result)
    for seat, figures in enumerate(result.by_seat):
        yield from _under(_figures(figures), seat=seat)
    if result.interval_ratio is not None:
        yield _row("interval_ratio", result.interval_ratio, None)


def _differences(differences: list[Difference], suffix: str) -> _Rows:
    for each in differences:
        labels = {"agent": each.first, "less": each.second, "against": each.against}
        yield from _under(_figures(each, suffix), **labels)


def _figures(result: AgentResult | SeatResult | Difference, suffix: str = "") -> _Rows:
    yield _row(f"win_share{suffix}", result.win_share.mean, result.win_share)
    yield _row(f"mean_return{suffix}", result.mean_return, result.return_interval)


def _game(game: AnyGame) -> dict[str, str]:
    options = " ".join(
        f"{key}={as_typed(value)}" for key, value in about(game).changed_options.items()
    )
    return {"game": game.id, "options": options}


def _under(rows: _Rows, **labels: object) -> _Rows:
    return (labels | row for row in rows)


def _row(measure: str, value: float, ends: Estimate | None, **labels: object) -> dict[str, Any]:
    interval = {"low": ends.low, "high": ends.high} if ends else {}
    return {"measure": measure, "value": value, **interval, **labels}
