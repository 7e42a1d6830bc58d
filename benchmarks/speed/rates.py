"""Decisions a second on one core, with ours and the peers taking turns in one run."""

import contextlib
import dataclasses
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import psutil

from runnerup.benchmarks.speed.peers import GOOFSPIEL, OPENSPIEL, PEERS, PETTINGZOO, PGX
from runnerup.benchmarks.speed.workloads import Workload, aec_play, batch_play, only_writing
from runnerup.envs.adapters.aec import AecEnv
from runnerup.envs.core.game import Game

BATCH_SIZE = 1024
_LARGE_BATCH = 10 * BATCH_SIZE
ROUNDS = 15
CAN_PIN = hasattr(psutil.Process, "cpu_affinity")
_BATCH_PEERS = [PGX, OPENSPIEL, GOOFSPIEL]


@dataclasses.dataclass(frozen=True)
class Speed:
    name: str
    decisions_per_second: float
    observation_bytes: int
    share_of_limit: float  # Of the rate at which this core can write that many bytes.
    times_peers: dict[str, float]


def measure_speeds(
    games: Sequence[Game], seconds: float, on_round: Callable[[int], None]
) -> tuple[list[Speed], list[str]]:
    """The speeds, with `seconds` spent on each, and the peers that are not installed.

    A machine's speed drifts, so each ratio is taken within a round, and the median is reported.
    """
    ours: dict[str, tuple[Workload, list[str]]] = {}
    for game in games:
        for size in (BATCH_SIZE, _LARGE_BATCH):
            ours[f"{game.name}, batch of {size:,}"] = batch_play(game, size), _BATCH_PEERS
        ours[f"{game.name}, AEC"] = aec_play(AecEnv(game, illegal="raise")), [PETTINGZOO]
    with _on_one_core():
        ways = {}
        for peer, start in PEERS.items():
            with contextlib.suppress(ImportError):
                ways[peer] = start()
        running = {name: workload for name, (workload, _) in ours.items()}
        running |= {name: workload for each in ways.values() for name, workload in each.items()}
        rates, limits = _take_turns(running, seconds, on_round)

    fastest = {
        peer: max(names, key=lambda name: statistics.median(rates[name]))
        for peer, names in ways.items()
    }
    compared = {name: peers for name, (_, peers) in ours.items()}
    speeds = [
        Speed(
            name,
            statistics.median(rates[name]),
            running[name].observation_bytes,
            _median_ratio(rates[name], limits[name]),
            {
                peer: _median_ratio(rates[name], rates[fastest[peer]])
                for peer in compared.get(name, [])
                if peer in fastest
            },
        )
        for name in [*ours, *fastest.values()]
    ]
    return speeds, [peer for peer in PEERS if peer not in ways]


def two_threads(game: Game, size: int, seconds: float) -> float:
    """The decisions of two threads with a batch each, over those of one."""
    batches = [batch_play(game, size).play for _ in range(2)]
    rounds = 3 * ROUNDS  # Two cores' speed drifts more than one's.
    one, two = [], []
    with ThreadPoolExecutor(2) as threads:
        for _ in range(rounds):
            one.append(_rate(batches[0], seconds / rounds))
            two.append(sum(threads.map(_rate, batches, [seconds / rounds] * 2)))
    return _median_ratio(two, one)


def _take_turns(
    running: dict[str, Workload], seconds: float, on_round: Callable[[int], None]
) -> tuple[dict[str, list[float]], dict[str, list[float]]]:
    rates: dict[str, list[float]] = {name: [] for name in running}
    limits: dict[str, list[float]] = {name: [] for name in running}
    for number in range(1, ROUNDS + 1):
        for name, workload in running.items():
            rates[name].append(_rate(workload.play, seconds / ROUNDS))
            limits[name].append(_rate(only_writing(workload), seconds / ROUNDS / 10))
        on_round(number)
    return rates, limits


def _rate(play: Iterator[int], seconds: float) -> float:
    next(play)  # Compiling, and refilling the processor's caches, are not timed.
    start, decisions = time.perf_counter(), 0
    while True:
        decisions += next(play)
        if (elapsed := time.perf_counter() - start) >= seconds:
            return decisions / elapsed


def _median_ratio(rates: list[float], others: list[float]) -> float:
    return statistics.median(rate / other for rate, other in zip(rates, others, strict=True))


@contextlib.contextmanager
def _on_one_core() -> Iterator[None]:
    """JAX would use all cores. The threads that it starts in here stay on this one."""
    if not CAN_PIN:
        yield
        return
    process = psutil.Process()
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[-1:])
    try:
        yield
    finally:
        process.cpu_affinity(cores)
