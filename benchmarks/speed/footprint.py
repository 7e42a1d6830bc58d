"""What a game costs besides its steps: memory over a long run, threads, and the time to start."""

import dataclasses
import statistics
import subprocess
import sys
import time

import psutil

from runnerup.benchmarks.speed.rates import BATCH_SIZE, two_threads
from runnerup.benchmarks.speed.workloads import batch_play
from runnerup.envs.core.game import Game

BARE_IMPORT = "import numba, pettingzoo"
ROWS_A_THREAD = 1024, 4096
_START_UPS = 3


@dataclasses.dataclass(frozen=True)
class Footprint:
    name: str
    two_threads: dict[int, float]  # By the rows of each thread's batch.
    memory_growth: float
    start_up_seconds: float
    start_up_ratio: float


def measure_footprint(game: Game, seconds: float, memory_steps: int) -> Footprint:
    threads = {size: two_threads(game, size, seconds) for size in ROWS_A_THREAD}
    return Footprint(game.name, threads, _memory_growth(game, memory_steps), *_start_up(game))


def _memory_growth(game: Game, steps: int) -> float:
    """Resident memory after `steps` steps of a batch's games, over that after the first 1%."""
    play, process = batch_play(game, BATCH_SIZE).play, psutil.Process()
    batch_steps = -(-steps // BATCH_SIZE)
    for step in range(batch_steps):
        next(play)
        if step == batch_steps // 100:
            early = process.memory_info().rss
    return process.memory_info().rss / early


def _start_up(game: Game) -> tuple[float, float]:
    """Seconds for a new process to make its first step, and that over the bare import's."""
    first_step = (
        f"import runnerup; batch = runnerup.make_game({game.id!r}).new_batch(1, seed=0); "
        "batch.step(batch.random_actions())"
    )
    _seconds_to_run(first_step)  # Warms the compile cache.
    pairs = [(_seconds_to_run(first_step), _seconds_to_run(BARE_IMPORT)) for _ in range(_START_UPS)]
    return (
        statistics.median(ours for ours, _ in pairs),
        statistics.median(ours / bare for ours, bare in pairs),
    )


def _seconds_to_run(program: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-P", "-c", program], check=True)
    return time.perf_counter() - start
