"""Judging a sweep's runs, and summing each arm up over its seeds."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from runnerup.agents.exploitability import nash_conv
from runnerup.agents.naming.catalogue import AgentSource, built_in
from runnerup.agents.naming.spec import AgentSpec
from runnerup.base.arrays import Json
from runnerup.benchmarks.jobs.training import Training
from runnerup.benchmarks.jobs.workspace import Workspace
from runnerup.benchmarks.matches.cross_play import Grid, headlines_from
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.matches.duplicate import play_matches
from runnerup.benchmarks.matches.summaries import Side
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import (
    AgentResult,
    Curve,
    RunResult,
    SettingResult,
    SuiteScore,
)
from runnerup.benchmarks.schema.scores import bounds_of_score, score_of
from runnerup.benchmarks.stats.over_seeds import Aggregate, interquartile_mean
from runnerup.benchmarks.studies import curves, sweep_curves
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.game import Game

_DECIMALS = 9
_MOST_CURVE_RIVALS = 4
_Sides = dict[tuple[str, str], Side]


@dataclasses.dataclass(frozen=True)
class Run:
    arm: str
    folder: str  # Within the sweep's.
    job: Training
    diverged: str | None


class Judge:
    """Plays the runs that ended well. All meet the same deals."""

    def __init__(
        self,
        game: Game,
        runs: Sequence[Run],
        rivals: Mapping[str, AgentSpec],
        line_ups: Mapping[str, Sequence[AgentSpec]] | None,
        deals: int,
        seed: int,
    ) -> None:
        """`line_ups` are a suite's."""
        self._game, self._runs, self._seed = game, runs, seed
        self._whole = [run for run in runs if not run.diverged]
        self.agents = {run.folder: run.job.agent().labelled(run.folder) for run in self._whole}
        opponents = {label: [rival] for label, rival in rivals.items()}
        self._grids = {
            "against": Grid(game, self.agents, opponents, deals, seed),
            "suite": Grid(
                game, {} if line_ups is None else self.agents, line_ups or {}, deals, seed
            ),
        }
        self._drawn = dict([*rivals.items()][:_MOST_CURVE_RIVALS])
        for run in self._whole:
            self._grids[run.folder] = sweep_curves.grid_of_stages(run.job, self._drawn, seed)

    def matches(self) -> list[Match]:
        return [match for grid in self._grids.values() for match in grid.matches().values()]

    def play(self, space: Workspace, on_progress: Callable[[float], None] | None) -> None:
        tallies = iter(play_matches(self.matches(), space, on_progress))
        self._sides = {name: grid.singles(tallies) for name, grid in self._grids.items()}
        asked = (run.folder for run in self._whole if run.job.experiment.settings.nash_conv)
        jobs = (_NashConv(self._game, folder, self.agents[folder]) for folder in asked)
        self._exact = {job.run: figure for job, figure in space.run(jobs)}

    def nash_conv_of_exact(self) -> float | None:
        try:
            return _NashConv(self._game, "exact", built_in("exact"))() if self._exact else None
        except DeclinedError:
            return None

    def summary(self, arm: str, settings: Json) -> SettingResult:
        """A figure from the runs that did not diverge would flatter the arm, so it gets none."""
        runs = [self._result(run) for run in self._runs if run.arm == arm]
        if any(run.diverged for run in runs):
            return SettingResult(arm, settings, runs, None, {})
        scores = [[*map(self._score, run.against.values())] for run in runs]
        bounds = bounds_of_score(self._game)
        gains = [run.nash_conv for run in runs if run.nash_conv is not None]
        return SettingResult(
            arm,
            settings,
            runs,
            interquartile_mean(scores, self._seed, same_runs=True, bounds=bounds),
            self._by_rival(run.against for run in runs),
            interquartile_mean(gains, self._seed, bounds=(0, math.inf)) if gains else None,
            self._suite_scores(runs),
            self._by_rival(_results(self._of("suite", run.folder)) for run in runs),
        )

    def curves(self, arm: str) -> list[Curve]:
        runs = [run for run in self._runs if run.arm == arm]
        if any(run.diverged for run in runs):
            return []
        found = [
            curve
            for run in runs
            for curve in sweep_curves.against(arm, run.job, self._drawn, self._sides[run.folder])
        ]
        return sweep_curves.over_runs(self._game, found, self._seed)

    def _result(self, run: Run) -> RunResult:
        headlines = headlines_from(self._of("suite", run.folder))
        return RunResult(
            run.job.experiment.settings.seed,
            run.folder,
            _results(self._of("against", run.folder)),
            self._exact.get(run.folder),
            [each for each in headlines if each.measure == "return" or not is_solo(self._game)],
            run.diverged,
            curves.cpu_seconds_of(run.job.folder),
        )

    def _of(self, grid: str, folder: str) -> _Sides:
        return {pair: side for pair, side in self._sides[grid].items() if pair[0] == folder}

    def _score(self, result: AgentResult) -> float:
        return score_of(self._game, result)[0]

    def _by_rival(self, runs: Iterable[Mapping[str, AgentResult]]) -> dict[str, Aggregate]:
        table, bounds = [*runs], bounds_of_score(self._game)
        return {
            rival: interquartile_mean(
                [self._score(row[rival]) for row in table], self._seed, bounds=bounds
            )
            for rival in table[0]
        }

    def _suite_scores(self, runs: Sequence[RunResult]) -> list[SuiteScore]:
        traits, scores = self._game.traits, []
        for measure, bounds in {
            "win share": (0, 1),
            "return": (traits.min_return, traits.max_return),
        }.items():
            found = [each for run in runs for each in run.headlines if each.measure == measure]
            if len(found) == len(runs):
                figures = [each.mean.mean for each in found], [each.worst.mean for each in found]
                mean, worst = (interquartile_mean(f, self._seed, bounds=bounds) for f in figures)
                scores.append(SuiteScore(measure, mean, worst))
        return scores


def _results(sides: _Sides) -> dict[str, AgentResult]:
    return {rival: side.result(folder) for (folder, rival), side in sides.items()}


@dataclasses.dataclass(frozen=True, eq=False)
class _NashConv:
    """A job."""

    game: Game
    run: str
    agent: AgentSource

    def __call__(self) -> float:
        return round(nash_conv(self.game, self.agent), _DECIMALS)

    def __str__(self) -> str:
        return f"the NashConv of {self.run}"
