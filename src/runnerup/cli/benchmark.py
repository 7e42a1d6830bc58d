"""`runnerup benchmark`"""

from pathlib import Path

from runnerup.benchmarks import Estimate, Results, run_benchmark
from runnerup.benchmarks.outcome import RESULTS_FILE
from runnerup.cli.arguments import Assignments, Names, WholeNumber, game_from
from runnerup.cli.terminal import print_table, progress_bar
from runnerup.envs.core.game import Game


def benchmark(
    game: str,
    /,
    *,
    agents: Names,
    deals: WholeNumber = 2000,
    seed: WholeNumber = 0,
    out: Path | None = None,
    option: Assignments = None,
) -> None:
    """Play agents against each other on unseen deals, with the seats rotated.

    Args:
        game: One of `runnerup games`.
        agents: Up to one for each seat: `random`, `heuristic`, `search`, `ppo`, `exact`,
            a run's folder or `module:name`.
            The last fills the seats that are left; a single one plays against `random`.
        deals: Each is played once with each rotation of the seats.
        seed: Decides the deals and the agents' random choices.
        out: A new folder for `results.json`; by default, nothing is saved.
        option: A game option, such as `num_players=3`. Repeat it for more.
    """
    benchmark_and_print(game_from(game, option), agents, deals, seed, out)
    if out is not None:
        print(f"The results are saved in {out / RESULTS_FILE}")


def benchmark_and_print(
    game: Game, agents: list[str], deals: int, seed: int, out: Path | None
) -> Results:
    with progress_bar("Playing ", deals) as update:
        results = run_benchmark(game, agents, deals=deals, seed=seed, out=out, on_progress=update)
    print(f"\n{game.title}, {deals:,} unseen deals, each played from every seat\n")
    print_table(
        ["agent", "seats", "win share", "95% interval", "mean return", "95% interval"],
        (
            [
                agent.name,
                str(agent.seats),
                f"{agent.win_share.mean:.3f}",
                _interval(agent.win_share),
                f"{agent.mean_return:.3f}",
                _interval(agent.return_interval),
            ]
            for agent in results.agents
        ),
    )
    print()
    return results


def _interval(estimate: Estimate | None) -> str:
    return "" if estimate is None else f"{estimate.low:.3f} to {estimate.high:.3f}"
