"""Learning curves, from the tables that training runs keep."""

import csv
import dataclasses
import math
from collections.abc import Mapping, Sequence, Sized
from pathlib import Path

import numpy as np

from runnerup.agents.baselines import rule_based_agents
from runnerup.agents.naming.catalogue import BUILT_IN, built_in
from runnerup.agents.naming.listing import checkpoints_in
from runnerup.agents.naming.spec import AgentSpec
from runnerup.agents.policies.weights_file import FILE_IN_RUN
from runnerup.base.reading import read_text, reading
from runnerup.benchmarks.jobs.training import Training
from runnerup.benchmarks.matches.cross_play import Grid
from runnerup.benchmarks.matches.summaries import Side
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import NASH_CONV, RATING, CrossPlay, Curve
from runnerup.benchmarks.stats.intervals import Estimate, within
from runnerup.benchmarks.stats.over_seeds import FEWEST_RUNS, interquartile_mean
from runnerup.benchmarks.studies.entrants import Entrant
from runnerup.envs.core.game import Game

_MOST_POINTS, _MOST_STAGES = 200, 21
_PROGRESS, _CPU, _AGAINST = "progress.csv", "cpu_seconds", "win share against "
_REACH = 1.96  # Of a 95% confidence interval, in standard errors.


def bounds_of_score(game: Game) -> tuple[float, float]:
    """Of the figure that agents are compared by."""
    return (game.traits.min_return, game.traits.max_return) if is_solo(game) else (0, 1)


def curves_of_agents(game: Game, agents: Mapping[str, AgentSpec]) -> list[Curve]:
    """Of those that are runs."""
    paths = {label: spec.file.path for label, spec in agents.items() if spec.file}
    runs = {label: path.parent for label, path in paths.items() if path.name == FILE_IN_RUN}
    return [curve for label, run in runs.items() for curve in curves_of_run(game, label, run)]


def curves_of_run(game: Game, name: str, run: Path) -> list[Curve]:
    return _timed(_logged_curves(game, name, run), run)


def _logged_curves(game: Game, name: str, run: Path) -> list[Curve]:
    columns = _columns(run / "curve.csv")
    if is_solo(game):
        measures = {key: "mean return" for key in columns if key == "return_against_random"}
    else:
        measures = {key: key.replace("_", " ") for key in columns if key.startswith("win_share")}
    measures |= {key: NASH_CONV for key in columns if key == "nash_conv"}
    bounds = bounds_of_score(game)
    return [_curve(name, measure, columns, key, bounds) for key, measure in measures.items()]


def grid_of_stages(job: Training, rivals: Mapping[str, AgentSpec], seed: int) -> Grid:
    """The run's checkpoints against those rivals that its own curve lacks."""
    game, settings = job.experiment.game, job.experiment.settings
    lacking = {label: [each] for label, each in rivals.items() if not _is_in_the_run(game, each)}
    files = [*checkpoints_in(job.folder / "checkpoints").items()] if lacking else []
    stages = {str(files[at][0]): job.agent(files[at][1]) for at in _spread(files, _MOST_STAGES)}
    return Grid(game, stages, lacking, settings.evaluation_deals, seed)


def against(
    name: str,
    job: Training,
    rivals: Mapping[str, AgentSpec],
    stages: Mapping[tuple[str, str], Side],
) -> list[Curve]:
    """A run's curves against these rivals, with `stages` from that grid, and its others."""
    game = job.experiment.game
    own = {curve.measure: curve for curve in _logged_curves(game, name, job.folder)}
    found = []
    for label, rival in rivals.items():
        points = {int(at): side.win_share().mean for (at, r), side in stages.items() if r == label}
        if _is_in_the_run(game, rival) and (kept := own.get(_AGAINST + _column_of(rival))):
            points = dict(zip(kept.steps, kept.values, strict=True))
        if points:
            found.append(Curve(name, _AGAINST + label, [*points], [*points.values()]))
    return _timed(found + [own[key] for key in own if not key.startswith(_AGAINST)], job.folder)


def cpu_seconds_of(run: Path) -> float | None:
    seconds = _columns(run / _PROGRESS).get(_CPU)
    return round(sum(seconds), 3) if seconds else None


def _is_in_the_run(game: Game, rival: AgentSpec) -> bool:
    return is_solo(game) or rival.identity in (
        built_in(n).identity for n in rule_based_agents(game)
    )


def _column_of(rival: AgentSpec) -> str:
    return rival.name.removeprefix(BUILT_IN)


def _timed(curves: list[Curve], run: Path) -> list[Curve]:
    """A run that began before CPU time was logged has none."""
    columns = _columns(run / _PROGRESS) if curves else {}
    if _CPU not in columns:
        return curves
    steps, seconds = [0, *columns["steps"]], np.cumsum([0, *columns[_CPU]])
    return [
        dataclasses.replace(
            each, cpu_seconds=np.interp(each.steps, steps, seconds).round(3).tolist()
        )
        for each in curves
    ]


def _spread(entries: Sized, most: int) -> list[int]:
    count = len(entries)
    places: list[int] = np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()
    return places


def rating_curves(entrants: Mapping[str, Entrant], cross_play: CrossPlay | None) -> list[Curve]:
    """For each run whose checkpoints are among the entrants, which are by their labels."""
    if cross_play is None or cross_play.ratings is None:
        return []
    curves = []
    for run in dict.fromkeys(each.run for each in entrants.values() if each.run):
        elo = {
            e.steps: cross_play.ratings.elo[label] for label, e in entrants.items() if e.run == run
        }
        curves.append(
            Curve(run, RATING, [*elo], [each.mean for each in elo.values()], [*elo.values()])
        )
    return curves


def training_curve(name: str, run: Path) -> Curve:
    columns = _columns(run / _PROGRESS)
    return _curve(name, "mean return while training", columns, "mean_return", (-math.inf, math.inf))


def over_runs(game: Game, curves: Sequence[Curve], seed: int) -> list[Curve]:
    """For each measure, the runs' interquartile mean at the first run's steps."""
    combined = []
    for measure in dict.fromkeys(curve.measure for curve in curves):
        first, *_ = runs = [curve for curve in curves if curve.measure == measure]
        aligned = np.array([np.interp(first.steps, run.steps, run.values) for run in runs])
        bounds = (0, math.inf) if measure == NASH_CONV else bounds_of_score(game)
        points = [interquartile_mean(scores, seed, bounds=bounds) for scores in aligned.T]
        values = [point.interquartile_mean for point in points]
        band = [each.interval or Estimate(*[each.interquartile_mean] * 3) for each in points]
        times = [np.interp(first.steps, r.steps, r.cpu_seconds) for r in runs if r.cpu_seconds]
        seconds = np.mean(times, axis=0).round(3).tolist() if len(times) == len(runs) else []
        intervals = band if len(runs) >= FEWEST_RUNS else []
        combined.append(Curve(first.name, measure, first.steps, values, intervals, seconds))
    return combined


def _curve(
    name: str, measure: str, columns: dict[str, list[float]], key: str, bounds: tuple[float, float]
) -> Curve:
    steps, values, errors = columns["steps"], columns[key], columns.get(f"standard_error_of_{key}")
    kept = _spread(steps, _MOST_POINTS)
    reaches = [(values[at], _REACH * errors[at]) for at in kept] if errors else []
    bands = [within(Estimate(mean, mean - reach, mean + reach), *bounds) for mean, reach in reaches]
    return Curve(name, measure, [int(steps[at]) for at in kept], [values[at] for at in kept], bands)


def _columns(path: Path) -> dict[str, list[float]]:
    """Those that have a number in every row."""
    if not path.is_file():
        return {}
    with reading(path, "a run's table"):
        rows = list(csv.DictReader(read_text(path, megabytes=256).splitlines()))
        full = [key for key in (rows[0] if rows else []) if all(row.get(key) for row in rows)]
        columns = {key: [float(row[key]) for row in rows] for key in full}
        if rows and not all(0 <= steps < 2**63 for steps in columns.get("steps", [math.nan])):
            raise ValueError("it has no column of steps")
    return {key: values for key, values in columns.items() if all(map(math.isfinite, values))}
