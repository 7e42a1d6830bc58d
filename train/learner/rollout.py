"""One rollout: whole games, and the learner's decisions in them, each credited to its own seat.

No game is carried from one rollout to the next, so a run resumes exactly from its weights alone.
"""

import dataclasses
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.core.game import Game
from runnerup.train.config import Config
from runnerup.train.learner.collector import Arena
from runnerup.train.learner.league import Member

# From observations and masks to actions, values and log probabilities.
Learner = Callable[[Floats, Bools], tuple[Ints, Floats, Floats]]


@dataclasses.dataclass
class Decisions:
    """One entry for each time that a learning seat had a choice."""

    observations: Floats
    masks: Bools
    actions: Ints
    values: Floats
    log_probs: Floats
    lessons: Ints  # What the teacher would have played; without one, `actions`.
    advantages: Floats = dataclasses.field(default_factory=lambda: np.zeros(0))  # Known at the end.


@dataclasses.dataclass
class Rollout:
    decisions: Decisions | None  # None if no seat had a choice.
    mean_return: float
    environment_seconds: float  # Dealing, stepping, observing, and the opponents' moves.


def play_rollout(
    game: Game,
    config: Config,
    learner: Learner,
    opponents: list[tuple[Member, int]],
    seed: int,
    teacher: str | None,
) -> Rollout:
    start = time.perf_counter()
    arena = Arena(game, opponents, seed, teacher)
    steps: list[_Step] = []
    learner_seconds = 0.0
    while not arena.finished:
        asked, observations, masks = arena.questions()
        decisions, chosen = None, np.zeros(0, np.int64)
        learner_seconds -= time.perf_counter()
        lessons = arena.lessons(asked) if teacher else None  # At every step: it may have memory.
        if len(asked):
            chosen, values, log_probs = learner(observations, masks)
            lessons = chosen if lessons is None else lessons
            decisions = Decisions(observations, masks, chosen, values, log_probs, lessons)
        learner_seconds += time.perf_counter()
        steps.append(_Step(asked, decisions, arena.step(asked, chosen)))
    environment_seconds = time.perf_counter() - start - learner_seconds

    arena.tell_opponents_their_results()
    if config.shaping:
        steps[-1].rewards += config.shaping * arena.leads()
    return Rollout(_credited(steps, config), arena.mean_return(), environment_seconds)


@dataclasses.dataclass
class _Step:
    asked: Ints
    decisions: Decisions | None
    rewards: Floats


def _credited(steps: list[_Step], config: Config) -> Decisions | None:
    """Generalised advantage estimation along each seat's own decisions, from the end back."""
    earned, next_value, next_advantage = np.zeros((3, len(steps[0].rewards)))
    for step in reversed(steps):
        earned += config.reward_scale * step.rewards
        if step.decisions:
            asked, values = step.asked, step.decisions.values
            ahead = next_value[asked] + config.gae_lambda * next_advantage[asked]
            advantages = earned[asked] + config.gamma * ahead - values
            step.decisions.advantages = advantages.astype(np.float32)
            earned[asked], next_value[asked], next_advantage[asked] = 0, values, advantages

    parts: list[dict[str, Any]] = [vars(step.decisions) for step in steps if step.decisions]
    if not parts:
        return None
    return Decisions(**{key: np.concatenate([part[key] for part in parts]) for key in parts[0]})
