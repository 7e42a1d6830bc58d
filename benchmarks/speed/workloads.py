"""Random play of our games, in the form that is timed.

Each decision gets its observation and its mask. Idle seats and chance moves take time, but don't
count.
"""

import dataclasses
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True)
class Workload:
    play: Iterator[int]  # Plays a little at each `next`, and yields how many decisions that was.
    observation_bytes: int
    observations_at_once: int = 1


def batch_play(game: Game, size: int) -> Workload:
    batch = game.new_batch(size, seed=0)

    def play() -> Iterator[int]:
        while True:
            decisions = int(np.count_nonzero(batch.to_act))
            batch.step(batch.random_actions())
            yield decisions

    return Workload(play(), batch.observations[0, 0].nbytes, batch.to_act.size)


def aec_play(env: Any) -> Workload:
    """PettingZoo's own loop, the same for ours and for theirs."""
    choose = random.Random(0).choice
    env.reset(seed=0)

    def play() -> Iterator[int]:
        while True:
            decisions = 0
            for _ in env.agent_iter():
                observation, _, terminated, truncated, _ = env.last()
                if terminated or truncated:
                    env.step(None)
                else:
                    env.step(choose(observation["action_mask"].nonzero()[0].tolist()))
                    decisions += 1
            env.reset()
            yield decisions

    return Workload(play(), env.last()[0]["observation"].nbytes)


def only_writing(workload: Workload) -> Iterator[int]:
    """Setting as many bytes as its observations take, in a buffer as large, and nothing else."""
    enough_to_time = 2**18 // workload.observation_bytes
    count = max(workload.observations_at_once, enough_to_time)
    buffer = np.ones(count * workload.observation_bytes, np.uint8)
    while True:
        buffer.fill(1)  # Some processors have a short cut for zeros.
        yield count
