"""Decisions a second on one core, with ours and the peers taking turns in one run."""

import dataclasses
import statistics
import time
from collections.abc import Callable, Sequence

from runnerup.benchmarks import workloads
from runnerup.benchmarks.workloads import Workload
from runnerup.envs.adapters.aec import AecEnv
from runnerup.envs.core.game import Game

BATCH_SIZE = 1024
_LARGE_BATCH = 10 * BATCH_SIZE
ROUNDS = 15
OPENSPIEL = "OpenSpiel Leduc"
PETTINGZOO = "PettingZoo Leduc"
_PEERS = {OPENSPIEL: workloads.openspiel_leduc, PETTINGZOO: workloads.pettingzoo_leduc}


@dataclasses.dataclass(frozen=True)
class Speed:
    name: str
    decisions_per_second: float
    peer: str | None = None
    times_peer: float | None = None


def measure_speeds(
    games: Sequence[Game], seconds: float, on_round: Callable[[int], None]
) -> tuple[list[Speed], list[str]]:
    """The speeds, with `seconds` spent on each, and the peers that are not installed.

    A machine's pace drifts, so each ratio is taken within a round, and the median is reported.
    """
    running: dict[str, Workload] = {}
    peer_of: dict[str, str] = {}
    for game in games:
        for interface, workload, peer in [
            (f"batch of {BATCH_SIZE:,}", workloads.batch_play(game, BATCH_SIZE), OPENSPIEL),
            (f"batch of {_LARGE_BATCH:,}", workloads.batch_play(game, _LARGE_BATCH), OPENSPIEL),
            ("AEC", workloads.aec_play(AecEnv(game, illegal="raise")), PETTINGZOO),
        ]:
            running[f"{game.name}, {interface}"] = workload
            peer_of[f"{game.name}, {interface}"] = peer
    missing = []
    for peer, start in _PEERS.items():
        try:
            running[peer] = start()
        except ImportError:
            missing.append(peer)

    rates: dict[str, list[float]] = {name: [] for name in running}
    for number in range(1, ROUNDS + 1):
        for name, workload in running.items():
            rates[name].append(_rate(workload, seconds / ROUNDS))
        on_round(number)
    return [_summary(name, rates, peer_of.get(name)) for name in running], missing


def _rate(workload: Workload, seconds: float) -> float:
    next(workload)  # Compiling, and refilling the processor's caches, are not timed.
    start, decisions = time.perf_counter(), 0
    while True:
        decisions += next(workload)
        if (elapsed := time.perf_counter() - start) >= seconds:
            return decisions / elapsed


def _summary(name: str, rates: dict[str, list[float]], peer: str | None) -> Speed:
    median = statistics.median(rates[name])
    if peer is None or peer not in rates:
        return Speed(name, median)
    ratios = [ours / theirs for ours, theirs in zip(rates[name], rates[peer], strict=True)]
    return Speed(name, median, peer, statistics.median(ratios))
