"""`runnerup speed`"""

import math
from collections.abc import Sequence
from typing import Any

from runnerup.agents.baselines import GENERAL, baselines_of
from runnerup.base import checks
from runnerup.base.writing import require_new
from runnerup.cli.arguments import TypedPath, WholeNumber
from runnerup.cli.terminal import print_table, print_text, progress_bar
from runnerup.envs import catalogue
from runnerup.envs.core.game import Game

_STRENGTH_IN, _CAP_IN_ROWS, _SCALING_IN_ROWS = "why_first", 40, 5


def speed(
    *games: str,
    seconds: float = 3.0,
    memory_steps: WholeNumber = 10_000_000,
    out: TypedPath | None = None,
) -> None:
    """Measure random play on one core beside the peers; then threads, memory and training.

    Args:
        games: The games to measure; by default, all of them.
        seconds: How long to time each row. Time to strength is capped at 40 times this.
        memory_steps: The number of steps over which memory growth is measured.
        out: A new JSON file for the figures, with the processor and the packages' versions.
    """
    if not 0 < seconds < math.inf:
        raise ValueError(f"seconds must be a positive number, not {seconds}")
    checks.integer("memory steps", memory_steps, 1, 10**12)
    chosen = [catalogue.make_game(name) for name in games or catalogue.games()]
    if out:
        require_new(out)
        out.parent.mkdir(parents=True, exist_ok=True)
    figures: dict[str, Sequence[Any]] = {}
    figures["rates"] = _rates(chosen, seconds)
    figures["footprints"] = _footprints(chosen, seconds, memory_steps)
    try:
        figures["training"] = _training(chosen, seconds)
    except ModuleNotFoundError as error:
        print(f"Not measured: {error}")
    else:
        for game in chosen:
            if game.name == _STRENGTH_IN:
                figures["time_to_strength"] = _times_to_strength(game, _CAP_IN_ROWS * seconds)
                figures["workers"] = _workers(game, _SCALING_IN_ROWS * seconds)
    if out:
        from runnerup.benchmarks.speed.stored import save_figures

        save_figures(out, figures, seconds=seconds, memory_steps=memory_steps)


def _rates(games: list[Game], seconds: float) -> Sequence[Any]:
    from runnerup.benchmarks.speed.rates import CAN_PIN, ROUNDS, measure_speeds

    with progress_bar("Timing", ROUNDS) as update:
        speeds, missing = measure_speeds(games, seconds, on_round=update)
    print_text(
        "",
        "Random play on one core, with observations and masks. The peers' games are not ours:",
        "the ratios are not a like-for-like comparison.",
        "The write bandwidth is the rate at which this core can write observations and no more.",
        "",
    )
    print_table(
        ["what", "decisions a second", "observation", "of write bandwidth", "against peers"],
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
    return speeds


def _footprints(games: list[Game], seconds: float, memory_steps: int) -> Sequence[Any]:
    from runnerup.benchmarks.speed.footprint import BARE_IMPORT, ROWS_A_THREAD, measure_footprint

    footprints = []
    with progress_bar("Timing", len(games)) as update:
        for game in games:
            footprints.append(measure_footprint(game, seconds, memory_steps))
            update(len(footprints))
    memory = f"memory after {memory_steps:,} steps"
    threaded = [f"two threads, {size:,} rows" for size in ROWS_A_THREAD]
    print_table(
        ["game", *threaded, memory, f"first step, against {BARE_IMPORT}"],
        (
            [
                each.name,
                *(f"{times:.2f} times one thread" for times in each.two_threads.values()),
                f"{each.memory_growth:.3f} times its start",
                f"{each.start_up_ratio:.1f} times ({each.start_up_seconds:.2f} s)",
            ]
            for each in footprints
        ),
    )
    print()
    return footprints


def _training(games: list[Game], seconds: float) -> Sequence[Any]:
    from runnerup.benchmarks.speed.throughput import measure_training

    throughputs = [measure_training(game, seconds) for game in games]
    print_table(
        ["training", "steps a second", "environment's share", "against stock"],
        (
            [
                each.name,
                f"{each.rate:,.0f}",
                f"{each.environment_share:.1%}",
                f"{each.rate / each.stock:.1f} times {each.stock:,.0f}",
            ]
            for each in throughputs
        ),
    )
    return throughputs


def _times_to_strength(game: Game, cap: float) -> Sequence[Any]:
    from runnerup.benchmarks.speed.time_to_strength import RIVAL, time_to_strength

    default = baselines_of(game).default_recipe
    recipes, attempts = (default, "quick", GENERAL), []
    with progress_bar("Training", len(recipes)) as update:
        for recipe in recipes:
            attempts.append(time_to_strength(game, recipe, cap))
            update(len(attempts))
    ours, rows = attempts[0], []
    for each in attempts:
        over = "" if each.reached else "over "
        ratio = f"{over}{each.seconds / ours.seconds:.1f}" if ours.reached else ""
        seconds = f"{over}{each.seconds:.1f}"
        rows.append([each.recipe, seconds, f"{each.steps:,}", f"{each.win_share:.3f}", ratio])
    print_text("", f"Time to strength: self-play in {game.title} until level with {RIVAL}.", "")
    print_table(["recipe", "CPU seconds", "steps", "win share", f"times {default}"], rows)
    return attempts


def _workers(game: Game, seconds: float) -> Sequence[Any]:
    from runnerup.benchmarks.speed.scaling import measure_scaling

    found = measure_scaling(game, seconds)
    print_text(
        "",
        f"Two workers train {GENERAL} {found.speed_up:.2f} times as fast as one, which makes "
        f"{found.rate:,.0f} steps a second.",
        f"By Amdahl's law, the serial share is {found.serial_share:.0%}.",
    )
    return [found]
