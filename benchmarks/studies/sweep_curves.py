"""A sweep's curves: each run's against the rivals that were named, and an arm's over its runs."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from runnerup.agents.baselines import rule_based_agents
from runnerup.agents.naming.catalogue import BUILT_IN, built_in
from runnerup.agents.naming.listing import checkpoints_in
from runnerup.agents.naming.spec import AgentSpec
from runnerup.benchmarks.jobs.training import Training
from runnerup.benchmarks.matches.cross_play import Grid
from runnerup.benchmarks.matches.summaries import Side
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import NASH_CONV, Curve
from runnerup.benchmarks.schema.scores import bounds_of_score
from runnerup.benchmarks.stats.intervals import Estimate
from runnerup.benchmarks.stats.over_seeds import FEWEST_RUNS, interquartile_mean
from runnerup.benchmarks.studies.curves import logged_curves, spread, timed
from runnerup.envs.core.game import Game

_MOST_STAGES = 21
_AGAINST = "win share against "


def grid_of_stages(job: Training, rivals: Mapping[str, AgentSpec], seed: int) -> Grid:
    """The run's checkpoints against those rivals that its own curve lacks."""
    game, settings = job.experiment.game, job.experiment.settings
    lacking = {label: [each] for label, each in rivals.items() if not _is_in_the_run(game, each)}
    files = [*checkpoints_in(job.folder / "checkpoints").items()] if lacking else []
    stages = {str(files[at][0]): job.agent(files[at][1]) for at in spread(files, _MOST_STAGES)}
    return Grid(game, stages, lacking, settings.evaluation_deals, seed)


def against(
    name: str,
    job: Training,
    rivals: Mapping[str, AgentSpec],
    stages: Mapping[tuple[str, str], Side],
) -> list[Curve]:
    """A run's curves against these rivals, with `stages` from that grid, and its others."""
    game = job.experiment.game
    own = {curve.measure: curve for curve in logged_curves(game, name, job.folder)}
    found = []
    for label, rival in rivals.items():
        points = {int(at): side.win_share().mean for (at, r), side in stages.items() if r == label}
        if _is_in_the_run(game, rival) and (kept := own.get(_AGAINST + _column_of(rival))):
            points = dict(zip(kept.steps, kept.values, strict=True))
        if points:
            found.append(Curve(name, _AGAINST + label, [*points], [*points.values()]))
    return timed(found + [own[key] for key in own if not key.startswith(_AGAINST)], job.folder)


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


def _is_in_the_run(game: Game, rival: AgentSpec) -> bool:
    return is_solo(game) or rival.identity in (
        built_in(n).identity for n in rule_based_agents(game)
    )


def _column_of(rival: AgentSpec) -> str:
    return rival.name.removeprefix(BUILT_IN)
