"""`runnerup sweep`"""

from typing import Annotated, Any

from cyclopts import Parameter

from runnerup.base.reading import parse_json
from runnerup.cli.arguments import (
    Assignments,
    Names,
    Recipe,
    Trust,
    TypedPath,
    WholeNumber,
    dated_path,
    game_from,
    settings_from,
    values_from,
)
from runnerup.cli.measuring import IfChanged, Ray, Workers, measured, print_results, where_jobs_run


def sweep(
    game: str,
    /,
    *,
    seeds: Annotated[list[int] | None, Parameter(consume_multiple=True)] = None,
    arms: str | None = None,
    vary: Assignments = None,
    steps: WholeNumber | None = None,
    opponents: Names | None = None,
    recipe: Recipe = None,
    set: Assignments = None,
    config: TypedPath | None = None,
    option: Assignments = None,
    against: Names | None = None,
    suite: str | None = None,
    deals: WholeNumber | None = None,
    seed: WholeNumber | None = None,
    out: TypedPath | None = None,
    trust: Trust = False,
    if_changed: IfChanged = "stop",
    workers: Workers = None,
    ray: Ray = None,
) -> None:
    """Train a run for each seed and method or setting, and compare them on unseen deals.

    Args:
        game: One of `runnerup games`.
        seeds: The runs' seeds; by default `0 1 2 3 4`.
        arms: A TOML file with a table of settings for each method, or the same as JSON.
        vary: A setting and its values, such as `ent_coef=0.01,0.05`. Repeat it for a grid.
        steps: For each run; by default the recipe's.
        opponents: Whom the runs train against, as for `runnerup train`.
        set: One setting for all runs, such as `n_epochs=4`. Repeat it for more.
        config: A TOML file of settings for all runs.
        option: A game option, such as `num_players=3`. Repeat it for more.
        against: Whom the runs are judged against; by default `random`, and any `heuristic`.
        suite: Also score each run on this suite's line-ups and deals, such as `population`.
        deals: How many unseen deals to judge each run on; by default 2000, or the suite's.
        seed: Decides those deals; by default 0.
        out: A new folder, or an unfinished one to go on with; by default, one in `results`.
    """
    from runnerup.benchmarks import run_sweep
    from runnerup.benchmarks.studies.sweep import BASELINES

    rules = game_from(game, option)
    folder = out or dated_path("results", f"sweep-{rules.name}")
    varied = values_from("--vary", vary)
    with measured("Sweeping", folder) as update:
        results = run_sweep(
            rules,
            folder,
            seeds=seeds or range(5),
            arms=_arms_from(arms) if arms is not None else None,
            vary={key: each if isinstance(each, list) else [each] for key, each in varied.items()},
            settings=settings_from(set, steps=steps, opponents=opponents, recipe=recipe),
            trust=trust,
            if_changed=if_changed,
            config=config,
            against=against or BASELINES,
            suite=suite,
            deals=deals,
            seed=seed,
            on_progress=update,
            **where_jobs_run(workers, ray),
        )
    print_results(results, folder)


def _arms_from(typed: str) -> Any:
    if not typed.lstrip().startswith("{"):
        return typed
    try:
        return parse_json(typed)
    except ValueError as error:
        raise ValueError(f"--arms is not JSON: {error}") from None
