"""`runnerup speed`"""

import math

from runnerup.benchmarks.footprint import BARE_IMPORT, memory_growth, start_up
from runnerup.benchmarks.speed import ROUNDS, Speed, measure_speeds
from runnerup.cli.arguments import WholeNumber
from runnerup.cli.terminal import print_table, progress_bar
from runnerup.envs import catalogue
from runnerup.envs.core import checks
from runnerup.envs.core.game import Game

_START_UPS = 3


def speed(*games: str, seconds: float = 3.0, memory_steps: WholeNumber = 10_000_000) -> None:
    """Measure random play on one core beside the peers; then memory, start-up and training.

    Args:
        games: By default, all of them.
        seconds: How long to time each row.
        memory_steps: How many steps to watch the memory over.
    """
    if not 0 < seconds < math.inf:
        raise ValueError(f"seconds must be a positive number, not {seconds}")
    checks.integer("memory steps", memory_steps, 1, 10**12)
    chosen = [catalogue.make_game(name) for name in games or catalogue.games()]

    with progress_bar("Timing", ROUNDS + len(chosen)) as update:
        speeds, missing = measure_speeds(chosen, seconds, on_round=update)
        footprints = []
        for game in chosen:
            footprints.append(_footprint_row(game, memory_steps))
            update(ROUNDS + len(footprints))

    print(
        "\nRandom play on one core, with observations and masks. The peers' games are not ours.\n"
    )
    print_table(["what", "decisions a second", "against its peer"], map(_speed_row, speeds))
    if missing:
        print(f"\nNot installed: {', '.join(missing)}. In a clone: pip install '.[peers]'")
    print()
    print_table(
        ["game", f"memory after {memory_steps:,} steps", f"first step, against {BARE_IMPORT}"],
        footprints,
    )
    print()
    try:
        rows = [_training_row(game, seconds) for game in chosen]
    except ModuleNotFoundError as error:
        print(f"Not measured: {error}")
        return
    print_table(["training", "steps a second", "environment's share", "against stock"], rows)


def _training_row(game: Game, seconds: float) -> list[str]:
    from runnerup.train.throughput import measure_training

    ours = measure_training(game, seconds)
    ratio = "" if ours.stock is None else f"{ours.rate / ours.stock:.1f} times {ours.stock:,.0f}"
    return [ours.name, f"{ours.rate:,.0f}", f"{ours.environment_share:.1%}", ratio]


def _speed_row(row: Speed) -> list[str]:
    ratio = "" if row.peer is None else f"{row.times_peer:.1f} times {row.peer}"
    return [row.name, f"{row.decisions_per_second:,.0f}", ratio]


def _footprint_row(game: Game, memory_steps: int) -> list[str]:
    growth = memory_growth(game, memory_steps)
    seconds, ratio = start_up(game, _START_UPS)
    return [game.name, f"{growth:.3f} times its start", f"{ratio:.1f} times ({seconds:.2f} s)"]
