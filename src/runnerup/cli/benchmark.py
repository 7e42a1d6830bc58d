"""`runnerup benchmark`"""

import contextlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from runnerup.cli.arguments import (
    Assignments,
    Names,
    Trust,
    TypedPath,
    WholeNumber,
    dated_path,
    game_from,
)
from runnerup.cli.measuring import (
    IfChanged,
    Ray,
    Workers,
    is_unfinished,
    measured,
    print_results,
    where_jobs_run,
)

_DEALS = 2000


def benchmark(
    game: str | None = None,
    /,
    *,
    agents: Names | None = None,
    deals: WholeNumber | None = None,
    seed: WholeNumber | None = None,
    out: TypedPath | None = None,
    option: Assignments = None,
    cross_play: bool = False,
    against: Names | None = None,
    payoffs: bool = False,
    until_clear: bool = False,
    suite: str | None = None,
    record: WholeNumber = 0,
    trust: Trust = False,
    if_changed: IfChanged = "stop",
    workers: Workers = None,
    ray: Ray = None,
) -> None:
    """Play agents against each other on unseen deals, with the seats rotated.

    Args:
        game: One of `runnerup games`. With `--suite`, it keeps to that game.
        agents: Up to one for each seat: `random`, `heuristic`, `search`, `ppo`, `selfplay`,
            `exact`, a run's folder, `module:name`, or with `--trust` a MaskablePPO file.
            A run's `checkpoints` folder stands for all in it, and `GRU=mine:Agent` gives a label.
            The last fills the seats that are left; a single one plays against `random`.
        deals: Each is played once with each rotation of the seats; by default 2000.
        seed: Decides the deals and the agents' random choices; by default 0.
        out: A new folder for the results and the report, or an unfinished one to go on with.
            By default a suite makes one in `results`, and anything else saves nothing.
        option: A game option, such as `num_players=3`. Repeat it for more.
        cross_play: Also play each agent against copies of each, and rate them.
            There may then be more agents than seats.
        against: Also play each agent against copies of each of these.
        payoffs: Also seat the agents in every way, and save the payoff tensor under `--out`.
        until_clear: Stop as soon as one of two agents is significantly better, or at 16,384 deals.
        suite: `population`, `standard` or `variants`: fixed games, deals and opponents.
        record: Save this many games of each match in `records` under `--out`.
    """
    from runnerup.benchmarks import run_benchmark, run_suite
    from runnerup.benchmarks.matches.duplicate import checked_records
    from runnerup.benchmarks.stats.intervals import LOOKS

    shared = {"trust": trust, "if_changed": if_changed, **where_jobs_run(workers, ray)}
    if suite is not None:
        if option or cross_play or against or payoffs or until_clear or seed is not None:
            raise ValueError("a suite fixes its own options, seed, opponents and size")
        out = out or dated_path("results", "suite")
        with measured("Playing ", out) as update:
            of_suite = run_suite(
                suite,
                agents,
                game=game,
                deals=deals,
                out=out,
                record=record,
                on_progress=update,
                **shared,
            )
        print_results(of_suite, out)
        return
    if game is None or not agents:
        raise ValueError("name a game and its --agents, in that order, or a --suite")

    usual = LOOKS[-1] if until_clear else _DEALS
    rules, count = game_from(game, option), usual if deals is None else deals
    checked_records(record, out)
    if payoffs and out is None:
        raise ValueError("the payoff tensor needs a folder to go in: give --out too")
    with _somewhere(out) as folder, measured("Playing ", folder) as update:
        results = run_benchmark(
            rules,
            agents,
            deals=count,
            seed=seed or 0,
            out=folder,
            cross_play=cross_play,
            against=against or [],
            payoffs=payoffs,
            until_clear=until_clear,
            record=record,
            report=out is not None,
            on_progress=lambda played: update(played / count),
            **shared,
        )
    print_results(results, out)


@contextlib.contextmanager
def _somewhere(out: Path | None) -> Iterator[Path]:
    """Even with no `--out`, a run that is stopped keeps its finished jobs."""
    if out is not None:
        yield out
        return
    folder = Path(tempfile.mkdtemp(prefix="runnerup-"))
    try:
        yield folder
    finally:
        if not is_unfinished(folder):
            shutil.rmtree(folder)
