"""What a report says of a sweep."""

import statistics
from collections.abc import Callable, Iterator, Sequence

from runnerup.base.text import as_typed
from runnerup.benchmarks.report.blocks import Block, IntervalPlot, Table, in_one_cell, number
from runnerup.benchmarks.report.match_blocks import learning_curves, plotted
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import SettingResult, SweepResults
from runnerup.benchmarks.schema.scores import chance_in, measure_of, score_of
from runnerup.benchmarks.stats.over_seeds import Aggregate

_NOTE = (
    "With 95% confidence intervals over runs (Student's t on the bootstrap standard error), "
    "if there are three that differ."
)
_ALWAYS_SHOWN = {"learner", "recipe", "steps", "policy", "hidden_layers", "greedy"}
_Columns = dict[str, dict[str, Aggregate]]  # By header, and then by arm.


def sweep_blocks(results: SweepResults) -> Iterator[Block]:
    game, measure = results.game, measure_of(results.game)
    for arm in results.settings:
        for run in (run for run in arm.runs if run.diverged):
            yield f"{arm.name}, seed {run.seed}: {run.diverged}."
    yield from _nash_conv(results)
    yield from _suite(results)

    rivals = list(dict.fromkeys(r for e in results.settings for run in e.runs for r in run.against))
    headers = {rival: rival if is_solo(game) else f"against {rival}" for rival in rivals}
    against = _columns(results, lambda arm: {headers[r]: arm.against[r] for r in arm.against})
    overall = _columns(results, lambda arm: {"overall": arm.overall} if arm.overall else {})
    title = f"Interquartile mean of the runs' {measure}"
    yield _table("settings", title, results.settings, against | overall)
    yield from _plot("settings", title, measure, against, chance_in(game))
    yield from learning_curves(game, results.curves, results.nash_conv_of_exact)

    runs = [
        [
            arm.name,
            run.folder,
            *(
                "diverged" if run.diverged else in_one_cell(*score_of(game, run.against[rival]))
                for rival in rivals
            ),
        ]
        for arm in results.settings
        for run in arm.runs
    ]
    yield Table("runs", f"Each run's {measure}", ["arm", "run", *headers.values()], runs, "", 2)
    yield _arms(results.settings)


def _arms(arms: Sequence[SettingResult]) -> Table:
    """An arm's name may hide what its recipe adds, such as a magnet."""
    rows = []
    for name in dict.fromkeys(name for arm in arms for name in arm.settings):
        cells = [as_typed(arm.settings[name]) if name in arm.settings else "" for arm in arms]
        if name in _ALWAYS_SHOWN or len(set(cells)) > 1:
            rows.append([name, *cells])
    title = "Each arm's main settings, and all in which the arms differ"
    return Table("arms", title, ["setting", *(arm.name for arm in arms)], rows, is_detail=True)


def _nash_conv(results: SweepResults) -> Iterator[Block]:
    if not any(arm.nash_conv for arm in results.settings):
        return
    rows = [
        [
            arm.name,
            _cell(arm, arm.nash_conv),
            ", ".join("diverged" if r.diverged else number(r.nash_conv or 0) for r in arm.runs),
        ]
        for arm in results.settings
        if arm.settings.get("nash_conv") or arm.nash_conv
    ]
    if (solved := results.nash_conv_of_exact) is not None:
        rows.append(["CFR+", number(solved, ".6f"), ""])
    title = "Interquartile mean of the runs' exact NashConv"
    yield Table("nash-conv", title, ["arm", "NashConv", "each run"], rows, _NOTE)


def _suite(results: SweepResults) -> Iterator[Block]:
    def scores(arm: SettingResult) -> dict[str, Aggregate]:
        return {
            f"{each.measure}, {which}": aggregate
            for each in arm.suite
            for which, aggregate in [("mean", each.mean), ("worst", each.worst)]
        }

    if not (columns := _columns(results, scores)):
        return
    suite = f"Suite {results.suite}, version {results.suite_version}"
    title = f"{suite}: interquartile mean of the runs' mean and worst case, as in its headline"
    yield _table("suite", title, results.settings, columns)
    wins = {header: each for header, each in columns.items() if header.startswith("win share")}
    yield from _plot("suite", title, "win share", wins, chance_in(results.game))
    rows = [
        [line_up, *(_cell(arm, column.get(arm.name)) for arm in results.settings)]
        for line_up, column in _columns(results, lambda arm: arm.line_ups).items()
    ]
    headers = ["against", *(arm.name for arm in results.settings)]
    title = f"{suite}: {measure_of(results.game)} against each line-up"
    yield Table("line-ups", title, headers, rows, _NOTE, is_detail=True)


def _columns(
    results: SweepResults, of_arm: Callable[[SettingResult], dict[str, Aggregate]]
) -> _Columns:
    columns: _Columns = {}
    for arm in results.settings:
        for header, aggregate in of_arm(arm).items():
            columns.setdefault(header, {})[arm.name] = aggregate
    return columns


def _table(name: str, title: str, arms: Sequence[SettingResult], columns: _Columns) -> Table:
    headers, note = ["arm", *columns], _NOTE
    rows = [[arm.name, *(_cell(arm, c.get(arm.name)) for c in columns.values())] for arm in arms]
    if any(times := [*map(_cpu_time, arms)]):
        headers, note = [*headers, "CPU time"], f"{note} The CPU time is one run's, in training."
        rows = [[*row, time] for row, time in zip(rows, times, strict=True)]
    return Table(name, title, headers, rows, note)


def _plot(
    name: str, title: str, axis: str, columns: _Columns, chance: float | None
) -> Iterator[Block]:
    series = {
        header: {arm: plotted(each.interquartile_mean, each.interval) for arm, each in c.items()}
        for header, c in columns.items()
    }
    if series:
        yield IntervalPlot(name, title, axis, series, chance)


def _cell(arm: SettingResult, aggregate: Aggregate | None) -> str:
    if aggregate:
        return in_one_cell(aggregate.interquartile_mean, aggregate.interval)
    failed = sum(bool(run.diverged) for run in arm.runs)
    return f"diverged in {failed} of {len(arm.runs)}" if failed else ""


def _cpu_time(arm: SettingResult) -> str:
    times = [run.cpu_seconds for run in arm.runs if run.cpu_seconds and not run.diverged]
    return f"{statistics.mean(times):,.0f} s" if times else ""
