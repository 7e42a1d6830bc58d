"""`runnerup speed`"""

import math

from runnerup.agents.baselines import BASIC, baselines_of
from runnerup.base import checks
from runnerup.cli.arguments import WholeNumber
from runnerup.cli.terminal import print_table, print_text, progress_bar
from runnerup.envs import catalogue
from runnerup.envs.core.game import Game

_START_UPS = 3
_ROWS_A_THREAD = 1024, 4096
_STRENGTH_IN, _GOAL, _CAP_IN_ROWS = "why_first", 0.45, 40


def speed(*games: str, seconds: float = 3.0, memory_steps: WholeNumber = 10_000_000) -> None:
    """Measure random play on one core beside the peers; then threads, memory and training.

    Args:
        games: By default, all of them.
        seconds: How long to time each row. Time to strength is capped at 40 times this.
        memory_steps: How many steps to watch the memory over.
    """
    if not 0 < seconds < math.inf:
        raise ValueError(f"seconds must be a positive number, not {seconds}")
    checks.integer("memory steps", memory_steps, 1, 10**12)
    chosen = [catalogue.make_game(name) for name in games or catalogue.games()]
    _print_rates(chosen, seconds)
    _print_footprints(chosen, seconds, memory_steps)
    try:
        rows = [_training_row(game, seconds) for game in chosen]
    except ModuleNotFoundError as error:
        print(f"Not measured: {error}")
        return
    print_table(["training", "steps a second", "environment's share", "against stock"], rows)
    for game in chosen:
        if game.name == _STRENGTH_IN:
            _print_times_to_strength(game, _CAP_IN_ROWS * seconds)


def _print_rates(games: list[Game], seconds: float) -> None:
    from runnerup.benchmarks.speed.rates import CAN_PIN, ROUNDS, measure_speeds

    with progress_bar("Timing", ROUNDS) as update:
        speeds, missing = measure_speeds(games, seconds, on_round=update)
    print_text(
        "",
        "Random play on one core, with observations and masks. The peers' games are not ours:",
        "the ratios are not a like-for-like comparison.",
        "The limit is the rate of writing each decision's observation and doing nothing else.",
        "",
    )
    print_table(
        ["what", "decisions a second", "observation", "of the limit", "against peers"],
        (
            [
                row.name,
                f"{row.decisions_per_second:,.0f}",
                f"{row.observation_bytes:,} bytes",
                f"{row.share_of_limit:.2%}",
                ", ".join(f"{times:.1f} times {peer}" for peer, times in row.times_peers.items()),
            ]
            for row in speeds
        ),
    )
    if missing:
        print_text("", f"Not installed: {', '.join(missing)}. In a clone: pip install '.[peers]'")
    if not CAN_PIN:
        print_text("", "This system can't keep a process to one core, so Pgx may have used more.")
    print()


def _print_footprints(games: list[Game], seconds: float, memory_steps: int) -> None:
    from runnerup.benchmarks.speed.footprint import BARE_IMPORT, memory_growth, start_up
    from runnerup.benchmarks.speed.rates import two_threads

    rows = []
    with progress_bar("Timing", len(games)) as update:
        for game in games:
            threads = [two_threads(game, size, seconds) for size in _ROWS_A_THREAD]
            growth = memory_growth(game, memory_steps)
            start, ratio = start_up(game, _START_UPS)
            rows.append(
                [
                    game.name,
                    *(f"{times:.2f} times one" for times in threads),
                    f"{growth:.3f} times its start",
                    f"{ratio:.1f} times ({start:.2f} s)",
                ]
            )
            update(len(rows))
    memory = f"memory after {memory_steps:,} steps"
    threaded = [f"two threads, {size:,} rows" for size in _ROWS_A_THREAD]
    print_table(["game", *threaded, memory, f"first step, against {BARE_IMPORT}"], rows)
    print()


def _training_row(game: Game, seconds: float) -> list[str]:
    from runnerup.train.sb3.throughput import measure_training

    ours = measure_training(game, seconds)
    ratio = "" if ours.stock is None else f"{ours.rate / ours.stock:.1f} times {ours.stock:,.0f}"
    return [ours.name, f"{ours.rate:,.0f}", f"{ours.environment_share:.1%}", ratio]


def _print_times_to_strength(game: Game, cap: float) -> None:
    from runnerup.train.sb3.time_to_strength import time_to_strength

    default = baselines_of(game).default_recipe
    learners = {f"{recipe}, by self-play": recipe for recipe in (default, BASIC)}
    attempts = {}
    with progress_bar("Training", len(learners) + 1) as update:
        for name, recipe in (learners | {"stock MaskablePPO": None}).items():
            attempts[name] = time_to_strength(game, recipe, _GOAL, cap)
            update(len(attempts))
    ours, rows = next(iter(attempts.values())), []
    for name, each in attempts.items():
        over = "" if each.reached else "over "
        ratio = f"{over}{each.seconds / ours.seconds:.1f}" if ours.reached else ""
        rows.append(
            [name, f"{over}{each.seconds:.1f}", f"{each.steps:,}", f"{each.win_share:.3f}", ratio]
        )
    print_text("", f"Time to strength: to win {_GOAL} of {game.title} against random.", "")
    print_table(["learner", "CPU seconds", "steps", "win share", f"times {default}"], rows)
