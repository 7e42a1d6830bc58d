"""Training over seeds and settings, with every run judged on the same deals."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from runnerup.agents.baselines import rule_based_agents
from runnerup.agents.naming.catalogue import BUILT_IN, AgentSource
from runnerup.agents.naming.labels import labelled_word_for, resolve_labelled
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.paths import PathName
from runnerup.base.text import as_command
from runnerup.base.versions import TRAINING_PACKAGES, versions_with
from runnerup.benchmarks.jobs import training
from runnerup.benchmarks.jobs.finished_work import IfChanged
from runnerup.benchmarks.jobs.progress import share_of
from runnerup.benchmarks.jobs.workspace import Workspace, open_workspace, suite_begun_in
from runnerup.benchmarks.matches.duplicate import MOST_DEALS
from runnerup.benchmarks.matches.replay import replay_finished_deals
from runnerup.benchmarks.schema.outcome import SweepResults
from runnerup.benchmarks.stats.ratings import MOST_AGENTS
from runnerup.benchmarks.studies import experiments
from runnerup.benchmarks.studies.arm_settings import (
    MOST_RUNS,
    Arms,
    ArmTables,
    checked_grid,
    labelled,
)
from runnerup.benchmarks.studies.arms import Arm, arms_of, inherited_settings
from runnerup.benchmarks.studies.entrants import by_labels, cautions_about
from runnerup.benchmarks.studies.plans import command_line, plan_of
from runnerup.benchmarks.studies.publish import finish
from runnerup.benchmarks.studies.scoring import Judge, Run
from runnerup.benchmarks.studies.suite_file import Suite
from runnerup.envs.core.game import Game, require_game

BASELINES = "random", "heuristic"
_DEALS = 2000
_TRAINING_SHARE = 0.9


def run_sweep(
    game: Game,
    out: PathName,
    *,
    seeds: Sequence[int] = (0, 1, 2, 3, 4),
    arms: Arms | None = None,
    vary: Mapping[str, Sequence[Any]] | None = None,
    settings: Mapping[str, Any] | None = None,
    config: PathName | None = None,
    against: Sequence[AgentSource] = BASELINES,
    suite: str | None = None,
    deals: int | None = None,
    seed: int | None = None,
    on_progress: Callable[[float], None] | None = None,
    workers: int | None = None,
    ray: str | None = None,
    report: bool = True,
    trust: bool = False,
    if_changed: IfChanged = "stop",
) -> SweepResults:
    """Train a run for each of `seeds`, each arm, and each combination of the values in `vary`.

    Args:
        arms: each method's own settings, by its name; or a TOML file with a table for each.
        settings: for all runs, as is the TOML file `config`. An arm's own come first.
        against: whom each run then plays; by default, those of the two that the game has.
        suite: each run also plays this suite's line-ups, and all games have the suite's deals.
        deals: for each opponent; by default 2,000, or the suite's.
        seed: decides the deals; by default 0, or the suite's.
        trust: as in `run_benchmark`, and so is `if_changed`.
    """
    require_game(game)
    fixed = None if suite is None else Suite.named(suite_begun_in(out, suite))
    line_ups = fixed.event_of(game).line_ups() if fixed else None
    deals, seed = _deals_and_seed(fixed, deals, seed)
    seeds = checks.integers("seeds", seeds, 0, checks.MAX_SEED, 1, MOST_RUNS)
    tables, settings, grid = ArmTables.of(arms), dict(settings or {}), checked_grid(vary or {})
    rows = tables.rows(seeds, grid, settings)
    trained = arms_of(game, labelled(game, rows, tables.shared | settings, config), out, trust)
    for arm in trained.values():
        experiments.check_workers_can_import(arm.experiment, workers, ray)
    names = (
        [BUILT_IN + name for name in rule_based_agents(game)] if against is BASELINES else against
    )
    rivals = resolve_labelled(checks.items("against", names, 1, MOST_AGENTS), trust)
    for rival in rivals:
        rival(game)
    specs = [*rivals, *(spec for arm in trained.values() for spec in arm.inputs)]
    recipes = [
        arm.settings["recipe"]
        for row, arm in zip(rows, trained.values(), strict=True)
        if "recipe" not in row.own | row.varied
    ]
    spelt_out = None if arms is None else json.dumps(experiments.as_named(tables.content))

    def command_with(its_arms: object, more: Json) -> list[str]:
        return command_line(
            ["sweep", game.id],
            game,
            specs,
            recipe=next(iter(recipes), None),
            seeds=seeds,
            arms=its_arms,
            vary=experiments.as_named(grid),
            set=experiments.as_named({k: v for k, v in (settings | more).items() if k != "recipe"}),
            config=config,
            against=[*map(labelled_word_for, rivals)],
            suite=fixed and fixed.id,
            deals=deals,
            seed=None if fixed else seed,
        )

    # The plan spells the arms out, so that a file that was edited makes another sweep.
    plan = plan_of(command_with(spelt_out, {}), specs, {n: a.settings for n, a in trained.items()})
    places = {
        f"runs/setting-{number}/seed-{each}": (name, each)
        for number, name in enumerate(trained)
        for each in seeds
    }
    inputs = {
        run: [spec.name for spec in trained[name].inputs] for run, (name, _) in places.items()
    }
    with open_workspace(out, plan, workers, ray, if_changed, inputs) as space:

        def train() -> Judge:
            runs = _train(trained, places, space, Path(space.folder or out), on_progress)
            return Judge(game, runs, by_labels(rivals), line_ups, deals, seed)

        judge = train()
        if replay_finished_deals(judge.matches(), space):  # Runs may have trained against a rival.
            judge = train()
        judge.play(space, share_of(on_progress, _TRAINING_SHARE, 1))

        inherited, cautions = inherited_settings([*trained.values()])
        named_arms = spelt_out if isinstance(arms, Mapping) else arms
        results = SweepResults(
            game,
            deals,
            seed,
            [judge.summary(name, _without_seed(arm.settings)) for name, arm in trained.items()],
            [curve for name in trained for curve in judge.curves(name)],
            judge.nash_conv_of_exact(),
            fixed.name if fixed else None,
            fixed.version if fixed else None,
            command=as_command(command_with(named_arms, inherited)),
            versions=versions_with("scipy", *TRAINING_PACKAGES),
            cautions=cautions + cautions_about(judge.agents.values()),
        )
        return finish(results, space, report)


def _deals_and_seed(suite: Suite | None, deals: int | None, seed: int | None) -> tuple[int, int]:
    if suite is None:
        count = checks.integer("deals", _DEALS if deals is None else deals, 1, MOST_DEALS)
        return count, checks.seed(0 if seed is None else seed)
    if seed is not None:
        raise ValueError(f"the suite {suite.name} has its own deals, so leave seed out")
    return suite.first_deals(deals), suite.seed


def _train(
    arms: Mapping[str, Arm],
    places: Mapping[str, tuple[str, int]],
    space: Workspace,
    root: Path,
    on_progress: Callable[[float], None] | None,
) -> list[Run]:
    jobs = {
        run: training.Training(
            arms[name].experiment.with_settings(seed=seed), root / run, may_diverge=True
        )
        for run, (name, seed) in places.items()
    }
    endings: dict[Path, str | None] = {}
    for job, divergence in space.run(jobs.values()):
        endings[job.folder] = divergence
        if on_progress:
            on_progress(_TRAINING_SHARE * len(endings) / len(jobs))
    return [Run(places[run][0], run, job, endings[job.folder]) for run, job in jobs.items()]


def _without_seed(settings: Json) -> Json:
    return {key: value for key, value in settings.items() if key != "seed"}
