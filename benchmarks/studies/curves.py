"""Learning curves, from the tables that training runs keep."""

import csv
import dataclasses
import math
from collections.abc import Mapping, Sized
from pathlib import Path

import numpy as np

from runnerup.agents.naming.spec import AgentSpec
from runnerup.agents.policies.weights_file import FILE_IN_RUN
from runnerup.base.reading import read_json, read_text, reading
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import NASH_CONV, RATING, CrossPlay, Curve
from runnerup.benchmarks.schema.scores import bounds_of_score
from runnerup.benchmarks.stats.intervals import Estimate, within
from runnerup.benchmarks.studies.entrants import Entrant
from runnerup.envs.catalogue import stored_game
from runnerup.envs.core.game import Game

_MOST_POINTS = 200
_PROGRESS, _CPU = "progress.csv", "cpu_seconds"
_REACH = 1.96  # Of a 95% confidence interval, in standard errors.


def curves_of_agents(game: Game, agents: Mapping[str, AgentSpec]) -> list[Curve]:
    """Of those that are runs of this very game. Their weights may play other options too."""
    paths = {label: spec.file.path for label, spec in agents.items() if spec.file}
    runs = {label: path.parent for label, path in paths.items() if path.name == FILE_IN_RUN}
    runs = {label: run for label, run in runs.items() if _is_of(game, run)}
    return [curve for label, run in runs.items() for curve in curves_of_run(game, label, run)]


def _is_of(game: Game, run: Path) -> bool:
    try:
        return stored_game(read_json(run / "run.json", "a run's manifest", megabytes=1)) == game
    except (OSError, ValueError, KeyError, TypeError):
        return False


def curves_of_run(game: Game, name: str, run: Path) -> list[Curve]:
    return timed(logged_curves(game, name, run), run)


def logged_curves(game: Game, name: str, run: Path) -> list[Curve]:
    columns = _columns(run / "curve.csv")
    if is_solo(game):
        measures = {key: "mean return" for key in columns if key == "return_against_random"}
    else:
        measures = {key: key.replace("_", " ") for key in columns if key.startswith("win_share")}
    measures |= {key: NASH_CONV for key in columns if key == "nash_conv"}
    bounds = bounds_of_score(game)
    return [_curve(name, measure, columns, key, bounds) for key, measure in measures.items()]


def cpu_seconds_of(run: Path) -> float | None:
    seconds = _columns(run / _PROGRESS).get(_CPU)
    return round(sum(seconds), 3) if seconds else None


def timed(curves: list[Curve], run: Path) -> list[Curve]:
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


def spread(entries: Sized, most: int) -> list[int]:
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


def _curve(
    name: str, measure: str, columns: dict[str, list[float]], key: str, bounds: tuple[float, float]
) -> Curve:
    steps, values, errors = columns["steps"], columns[key], columns.get(f"standard_error_of_{key}")
    kept = spread(steps, _MOST_POINTS)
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
