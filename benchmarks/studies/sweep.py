"""Training over seeds and settings, with every run judged on the same deals."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from runnerup.agents.baselines import rule_based_agents
from runnerup.agents.exploitability import nash_conv
from runnerup.agents.naming.catalogue import BUILT_IN, AgentSource, built_in
from runnerup.agents.naming.labels import labelled_word_for, resolve_labelled
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.paths import PathName
from runnerup.base.text import as_command
from runnerup.benchmarks.jobs import training
from runnerup.benchmarks.jobs.finished_work import IfChanged
from runnerup.benchmarks.jobs.progress import share_of
from runnerup.benchmarks.jobs.workspace import open_workspace
from runnerup.benchmarks.matches.cross_play import Grid
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.matches.duplicate import MOST_DEALS, play_matches
from runnerup.benchmarks.matches.replay import replay_finished_deals
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import AgentResult, RunResult, SettingResult, SweepResults
from runnerup.benchmarks.stats.over_seeds import interquartile_mean
from runnerup.benchmarks.stats.ratings import MOST_AGENTS
from runnerup.benchmarks.stats.tally import Tally
from runnerup.benchmarks.studies.arms import arms_of, inherited_settings
from runnerup.benchmarks.studies.curves import bounds_of_score, curves_of_run, over_runs
from runnerup.benchmarks.studies.entrants import by_labels, cautions_about
from runnerup.benchmarks.studies.plans import command_line, plan_of
from runnerup.benchmarks.studies.publish import finish
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.game import Game, require_game
from runnerup.envs.core.provenance import TRAINING_PACKAGES, as_typed, versions_with

MOST_RUNS = 1000
BASELINES = "random", "heuristic"
_TRAINING_SHARE = 0.9
_DECIMALS = 9


def run_sweep(
    game: Game,
    out: PathName,
    *,
    seeds: Sequence[int] = (0, 1, 2, 3, 4),
    vary: Mapping[str, Sequence[Any]] | None = None,
    settings: Mapping[str, Any] | None = None,
    config: PathName | None = None,
    against: Sequence[AgentSource] = BASELINES,
    deals: int = 2000,
    seed: int = 0,
    on_progress: Callable[[float], None] | None = None,
    workers: int | None = None,
    ray: str | None = None,
    report: bool = True,
    trust: bool = False,
    if_changed: IfChanged = "stop",
) -> SweepResults:
    """Train a run for each of `seeds` and each combination of the values in `vary`.

    `settings` and the TOML file `config` are for all runs. Each then plays `deals` deals, which
    `seed` decides, against each of `against`; by default, those of the two that the game has.
    `trust` and `if_changed` are as in `run_benchmark`.
    """
    require_game(game)
    deals, seed = checks.integer("deals", deals, 1, MOST_DEALS), checks.seed(seed)
    seeds = checks.integers("seeds", seeds, 0, checks.MAX_SEED, 1, MOST_RUNS)
    settings = dict(settings or {})
    vary = {key: checks.items(key, values, 1, MOST_RUNS) for key, values in (vary or {}).items()}
    changes = _combinations(seeds, vary, settings)
    asked = [training.with_config(config, settings | each) for each in changes]
    arms = arms_of(game, dict(zip(_labels(game, changes, asked), asked, strict=True)), out, trust)
    for arm in arms.values():
        training.check_workers_can_import(arm.experiment, workers, ray)
    names = (
        [BUILT_IN + name for name in rule_based_agents(game)] if against is BASELINES else against
    )
    rivals = resolve_labelled(checks.items("against", names, 1, MOST_AGENTS), trust)
    for rival in rivals:
        rival(game)
    specs = [*rivals, *(spec for arm in arms.values() for spec in arm.inputs)]

    def command_with(more: Json) -> list[str]:
        return command_line(
            ["sweep", game.id],
            game,
            specs,
            recipe=None if "recipe" in vary else next(iter(arms.values())).settings["recipe"],
            seeds=seeds,
            vary=training.as_named(vary),
            set={k: training.as_named(v) for k, v in (settings | more).items() if k != "recipe"},
            config=config,
            against=[*map(labelled_word_for, rivals)],
            deals=deals,
            seed=seed,
        )

    plan = plan_of(command_with({}), specs, {name: arm.settings for name, arm in arms.items()})
    folders = {
        name: {each: f"runs/setting-{number}/seed-{each}" for each in seeds}
        for number, name in enumerate(arms)
    }
    inputs = {
        run: [spec.name for spec in arms[name].inputs]
        for name in arms
        for run in folders[name].values()
    }
    with open_workspace(out, plan, workers, ray, if_changed, inputs) as space:
        root = Path(space.folder or out)
        jobs = {
            folder: training.Training(arms[name].experiment.with_settings(seed=each), root / folder)
            for name in arms
            for each, folder in folders[name].items()
        }
        opponents = {label: [rival] for label, rival in by_labels(rivals).items()}

        def train() -> tuple[dict[str, Grid], list[Match]]:
            for done, _ in enumerate(space.run(jobs.values()), start=1):
                if on_progress:
                    on_progress(_TRAINING_SHARE * done / len(jobs))
            agents = {
                name: {run: jobs[run].agent().labelled(run) for run in runs.values()}
                for name, runs in folders.items()
            }
            grids = {
                name: Grid(game, each, opponents, deals, seed) for name, each in agents.items()
            }
            return grids, [match for grid in grids.values() for match in grid.matches().values()]

        grids, matches = train()
        if replay_finished_deals(matches, space):  # A rival may be what runs trained against, too.
            grids, matches = train()
        tallies = iter(play_matches(matches, space, share_of(on_progress, _TRAINING_SHARE, 1)))

        measured = {
            _NashConv(game, run, source)
            for name, grid in grids.items()
            for run, source in grid.agents.items()
            if arms[name].experiment.settings.nash_conv
        }
        exact = {job.run: figure for job, figure in space.run(measured)}
        summaries, curves = [], []
        for name, grid in grids.items():
            used = {key: value for key, value in arms[name].settings.items() if key != "seed"}
            summaries.append(_summary(name, used, folders[name], grid, tallies, exact))
            runs = [curve for run in grid.agents for curve in curves_of_run(game, name, root / run)]
            curves += over_runs(game, runs, seed)
        versions = versions_with("scipy", *TRAINING_PACKAGES)
        inherited, cautions = inherited_settings([*arms.values()])
        trained = (spec for grid in grids.values() for spec in grid.agents.values())
        results = SweepResults(
            game,
            deals,
            seed,
            summaries,
            curves,
            _of_exact(game) if exact else None,
            command=as_command(command_with(inherited)),
            versions=versions,
            cautions=cautions + cautions_about(trained),
        )
        return finish(results, space, report)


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


def _of_exact(game: Game) -> float | None:
    try:
        return _NashConv(game, "exact", built_in("exact"))()
    except DeclinedError:
        return None


def _combinations(seeds: list[int], vary: dict[str, list[Any]], settings: Json) -> list[Json]:
    if "seed" in vary or "seed" in settings:
        raise ValueError("seed can't be among the settings: give the runs' seeds as seeds")
    if both := vary.keys() & settings.keys():
        raise ValueError(f"{min(both)} is both set and varied")
    for name, values in {"seeds": seeds, **vary}.items():
        if len({_typed(value) for value in values}) < len(values):
            raise ValueError(f"{name} has a value twice: {checks.shown(values)}")
    checks.integer(
        "the number of runs", len(seeds) * math.prod(map(len, vary.values())), 1, MOST_RUNS
    )
    return [dict(zip(vary, values, strict=True)) for values in itertools.product(*vary.values())]


def _labels(game: Game, changes: list[Json], asked: list[Json]) -> list[str]:
    """Such as `ent_coef=0.1, n_epochs=2`, with whatever any of them switches off in the recipe."""
    from runnerup.train.recipes import overruled, settings_for

    implied = sorted({key for each in asked for key in overruled(game, each)})
    labels = []
    for varied, given in zip(changes, asked, strict=True):
        try:
            used = settings_for(game, given).as_json()
        except ValueError as error:
            if "learner" in varied:
                error.add_note(f"(That is for the learner {_typed(varied['learner'])}.)")
            raise
        shown = varied | {key: used[key] for key in implied if key in used}
        labels.append(", ".join(f"{key}={_typed(shown[key])}" for key in shown) or "all runs")
    return labels


def _typed(value: object) -> str:
    return as_typed(training.as_named(value))


def _summary(
    name: str,
    settings: Json,
    folders: dict[int, str],
    grid: Grid,
    tallies: Iterator[Tally],
    exact: dict[str, float],
) -> SettingResult:
    played: dict[str, dict[str, AgentResult]] = {}
    for (folder, rival), side in grid.singles(tallies).items():
        played.setdefault(folder, {})[rival] = side.result(folder)
    runs = [
        RunResult(seed, folder, played[folder], exact.get(folder))
        for seed, folder in folders.items()
    ]
    scores = [
        [
            each.mean_return if is_solo(grid.game) else each.win_share.mean
            for each in run.against.values()
        ]
        for run in runs
    ]
    bounds = bounds_of_score(grid.game)
    by_rival = {
        rival: interquartile_mean(column, grid.seed, bounds=bounds)
        for rival, column in zip(runs[0].against, zip(*scores, strict=True), strict=True)
    }
    overall = interquartile_mean(scores, grid.seed, same_runs=True, bounds=bounds)
    gains = [run.nash_conv for run in runs if run.nash_conv is not None]
    summed = interquartile_mean(gains, grid.seed, bounds=(0, math.inf)) if gains else None
    return SettingResult(name, settings, runs, overall, by_rival, summed)
