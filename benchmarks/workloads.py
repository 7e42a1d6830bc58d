"""Random play, for ours and for the peers, in the form that `speed` times.

A workload plays a little at each `next`, and yields how many decisions that was. Each decision
gets its observation and its mask. Idle seats and chance moves take time, but don't count.
"""

import random
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from runnerup.envs.core.game import Game

Workload: TypeAlias = Iterator[int]


def batch_play(game: Game, size: int) -> Workload:
    batch = game.new_batch(size, seed=0)
    while True:
        decisions = int(np.count_nonzero(batch.to_act))
        batch.step(batch.random_actions())
        yield decisions


def aec_play(env: Any) -> Workload:
    """PettingZoo's own loop, the same for ours and for theirs."""
    choose = random.Random(0).choice
    env.reset(seed=0)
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


def pettingzoo_leduc() -> Workload:
    from pettingzoo.classic.rlcard_envs import leduc_holdem

    return aec_play(leduc_holdem.env())


def openspiel_leduc() -> Workload:
    import pyspiel

    return _openspiel_play(pyspiel.load_game("leduc_poker"))


def _openspiel_play(game: Any) -> Workload:
    choose = random.Random(0).choice
    while True:
        decisions = 0
        for _ in range(100):
            state = game.new_initial_state()
            while not state.is_terminal():
                if not state.is_chance_node():
                    state.observation_tensor()
                    state.legal_actions_mask()
                    decisions += 1
                # Leduc's chance outcomes are equally likely, so this serves for them too.
                state.apply_action(choose(state.legal_actions()))
        yield decisions
