"""The CPU time that a learner needs to reach a win share against `random`."""

import dataclasses
import time
from collections.abc import Callable, Iterator
from typing import TypeAlias

import threadpoolctl

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.benchmarks.speed.stock import learn_one_rollout, stock_model
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game
from runnerup.train.networks.classes import PolicyClassNetwork, TorchPolicy
from runnerup.train.runs.evaluation import play_against
from runnerup.train.runs.experiments import new_experiment
from runnerup.train.runs.trainer import Trainer
from runnerup.train.seeding import seeded

PLANNED_STEPS = 3_000_000  # A run's schedules depend on its length.
_DEALS = 512
_LOOK_AGAIN_AFTER = 1.1  # Times the CPU time at the last look.

# After each rollout: the steps so far, and a function that gives the agent.
_Learner: TypeAlias = Iterator[tuple[int, Callable[[], Agent]]]


@dataclasses.dataclass(frozen=True)
class Attempt:
    """Where a learner stood when it reached the goal, or else when it was stopped."""

    recipe: str | None
    reached: bool
    seconds: float
    steps: int
    win_share: float


def time_to_strength(game: Game, recipe: str | None, goal: float, cap: float) -> Attempt:
    """By self-play with that recipe, or with None by a stock MaskablePPO against `random`.

    Only learning is timed: not imports, compiling or evaluation. It stops after `cap` seconds.
    """
    with threadpoolctl.threadpool_limits(1), seeded(0, threads=1):
        next(_learner(game, recipe, games_per_rollout=1))  # It compiles whatever must be.
        learner, seconds, looked, start = _learner(game, recipe), 0.0, 0.0, time.process_time()
        for steps, agent in learner:
            seconds += time.process_time() - start
            is_last = seconds >= cap or steps >= PLANNED_STEPS
            if is_last or seconds >= _LOOK_AGAIN_AFTER * looked:
                looked, win_share = seconds, _win_share(game, agent())
                if is_last or win_share >= goal:
                    break
            start = time.process_time()
    return Attempt(recipe, win_share >= goal, seconds, steps, win_share)


def _learner(game: Game, recipe: str | None, **changes: int) -> _Learner:
    if recipe is None:
        model = stock_model(game)
        agent = NetworkAgent(TorchPolicy(PolicyClassNetwork(game, model.policy, {})), greedy=True)
        while True:
            learn_one_rollout(model)
            yield model.num_timesteps, lambda: agent
    given = {"recipe": recipe, "greedy": True, "steps": PLANNED_STEPS, "evaluations": 0}
    trainer = Trainer(new_experiment(game, None, given | changes))
    while True:
        yield trainer.advance()["steps"], trainer.agent


def _win_share(game: Game, agent: Agent) -> float:
    return float(play_against(game, agent, "random", 0, _DEALS).wins[..., 0].mean())
