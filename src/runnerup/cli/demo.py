"""`runnerup demo`"""

from runnerup.base import checks
from runnerup.cli.arguments import TypedPath, WholeNumber, dated_path
from runnerup.cli.measuring import measured
from runnerup.cli.terminal import print_table, print_text
from runnerup.cli.train import train_with_progress
from runnerup.envs.catalogue import make_game


def demo(
    *,
    steps: WholeNumber = 2_000_000,
    deals: WholeNumber = 2000,
    seed: WholeNumber = 0,
    out: TypedPath | None = None,
) -> None:
    """Train Why First? by self-play for about a minute, and show the agent against the baselines.

    Args:
        steps: The learner's decisions.
        deals: How many unseen deals to benchmark on.
        seed: Decides the training and the benchmark.
        out: A new folder for the run; by default, one in `runs`.
    """
    from runnerup.benchmarks import run_benchmark
    from runnerup.benchmarks.matches.duplicate import MOST_DEALS
    from runnerup.benchmarks.report.blocks import in_two_cells

    checks.integer("deals", deals, 1, MOST_DEALS)  # Now, and not after a minute of training.
    game = make_game("why_first")
    folder = out or dated_path("runs", game.name)
    train_with_progress(game.name, folder, {"steps": steps, "seed": seed})
    saved = folder / "benchmark"
    with measured("Playing ", saved) as update:
        results = run_benchmark(
            game,
            [str(folder)],
            against=["builtin@random", "builtin@heuristic", "builtin@ppo"],
            deals=deals,
            seed=seed,
            out=saved,
            on_progress=lambda played: update(played / deals),
        )
    assert results.cross_play
    shares = {
        rival: cell.win_share for rival, cell in results.cross_play.table[str(folder)].items()
    }
    print_text(
        "", f"The new agent on {deals:,} unseen deals. Chance is {1 / game.num_players}.", ""
    )
    print_table(
        ["against three of", "win share", "95% confidence interval"],
        ([rival, *in_two_cells(share)] for rival, share in shares.items()),
    )
    print_text("", f"The report is {saved / 'report.html'}", f"The run is saved in {folder}")
