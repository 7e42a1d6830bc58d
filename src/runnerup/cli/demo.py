"""`runnerup demo`"""

from runnerup.base import checks
from runnerup.cli.arguments import TypedPath, WholeNumber, dated_path
from runnerup.cli.measuring import measured, print_sections
from runnerup.cli.train import train_with_progress
from runnerup.envs.catalogue import make_game


def demo(
    *,
    steps: WholeNumber = 2_000_000,
    deals: WholeNumber = 2000,
    seed: WholeNumber = 0,
    out: TypedPath | None = None,
) -> None:
    """Train an agent on Why First? for about a minute, and benchmark it against random players.

    Args:
        steps: The learner's decisions.
        deals: How many unseen deals to benchmark on.
        seed: Decides the training and the benchmark.
        out: A new folder for the run; by default, one in `runs`.
    """
    from runnerup.benchmarks import run_benchmark
    from runnerup.benchmarks.matches.duplicate import MOST_DEALS

    checks.integer("deals", deals, 1, MOST_DEALS)  # Now, and not after a minute of training.
    game = make_game("why_first")
    folder = out or dated_path("runs", game.name)
    train_with_progress(game.name, folder, {"steps": steps, "seed": seed})
    saved = folder / "benchmark"
    with measured("Playing ", saved) as update:
        results = run_benchmark(
            game,
            [str(folder), "random"],
            deals=deals,
            seed=seed,
            out=saved,
            on_progress=lambda played: update(played / deals),
        )
    print_sections(results)
    print(f"The report is {saved / 'report.html'}")
    share = results.agents[0].win_share
    print(
        f"Win share {share.mean:.3f} (95% interval {share.low:.3f} to {share.high:.3f}); "
        f"chance is {1 / game.num_players:.2f}."
    )
    print(f"The run is saved in {folder}")
