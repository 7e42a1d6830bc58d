"""The agent that plays any trained policy."""

import dataclasses
from typing import Any, Protocol

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints, Json
from runnerup.envs.core import raw
from runnerup.envs.core.agent import certainly
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.streams import Purpose, derive_seed


@dataclasses.dataclass(frozen=True)
class Objective:
    """The return that a critic learnt, by the training settings of these names."""

    reward_scale: float = 1.0
    shaping: float = 0.0
    gamma: float = 1.0


class Policy(Protocol):
    """Its `memory` is [N, memory_size], and already holds the observations that come with it."""

    @property
    def objective(self) -> Objective | None:
        """None if it has no critic."""

    @property
    def memory_size(self) -> int: ...

    def first_memory(self, rows: int, rng: np.random.Generator) -> Floats:
        """With which a game begins."""

    def remember(self, game: Game, observations: Floats, memory: Floats) -> Floats:
        """The memory after these observations."""

    def logits(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        """[N, A]. Those of illegal actions may be anything."""

    def values(self, game: Game, observations: Floats, masks: Bools, memory: Floats) -> Floats:
        """[N], of its objective."""

    def architecture(self) -> Json:
        """The training settings that build it: `policy`, `hidden_layers` and `policy_kwargs`."""

    def arrays(self) -> dict[str, Any]:
        """Its weights, as a file holds them."""


class NetworkAgent:
    """Plays the legal action with the highest logit if `greedy`, and else samples the softmax.

    Even a greedy one samples in a game's first `sampled_steps`. As in training, the policy sees
    only the rows in which the seat has a choice.
    """

    def __init__(self, network: Policy, greedy: bool, sampled_steps: int = 0) -> None:
        self.network = network
        self.greedy = greedy
        self.sampled_steps = sampled_steps
        self._memory = _Memory(np.zeros((0, network.memory_size), np.float32))
        self.reseed(0)

    @property
    def has_memory(self) -> bool:
        return self.network.memory_size > 0

    @property
    def has_critic(self) -> bool:
        """Whether it gives `values`."""
        objective = self.network.objective
        return objective is not None and objective == Objective(objective.reward_scale)

    def twin(self, network: Policy | None = None) -> "NetworkAgent":
        """It chooses in the same way, with a memory and random numbers of its own."""
        return NetworkAgent(network or self.network, self.greedy, self.sampled_steps)

    def samples_in(self, view: View) -> Bools:
        rows: Bools = (raw.tables(view)["steps"] < self.sampled_steps) | (not self.greedy)
        return rows

    def reseed(self, seed: int) -> None:
        self._rng = np.random.default_rng(derive_seed(checks.seed(seed), Purpose.AGENT))
        self._renew_the_first_memory()

    def act(self, view: View) -> Ints:
        logits = self.logits(view)
        self._renew_the_first_memory()
        if (rows := self.samples_in(view)).any():
            # Gumbel noise. Its logarithms are slow, so only the legal actions get them.
            uniform, logits = self._rng.random(logits.shape), logits.astype(np.float64)
            noisy = view.masks & rows[:, None]
            logits[noisy] -= np.log(-np.log(1 - uniform[noisy]))
        actions: Ints = logits.argmax(axis=1)
        return actions

    def probabilities(self, view: View) -> Floats:
        logits, rows = self.logits(view).astype(np.float64), self.samples_in(view)
        if rows.all():
            return softmax(logits)
        chances = certainly(logits.argmax(axis=1), view)
        chances[rows] = softmax(logits[rows])
        return chances

    def values(self, view: View) -> Floats:
        """[N], the critic's estimate of the seat's return still to come, in the game's own reward.

        It is 0 where the game is over.
        """
        if (objective := self.network.objective) is None:
            raise ValueError("this agent has no critic: its weights hold a policy alone")
        if not self.has_critic:
            raise ValueError(
                f"this agent's critic learnt with shaping={objective.shaping:g} and "
                f"gamma={objective.gamma:g}, so it doesn't estimate the game's own return"
            )
        values, memory = np.zeros(len(view), np.float32), self._recall(view, _choices(view))
        if (rows := raw.tables(view)["done"] == 0).any():
            seen = view.observations[rows], view.masks[rows], memory[rows]
            values[rows] = self.network.values(view.game, *seen) / objective.reward_scale
        return values

    def logits(self, view: View) -> Floats:
        """[N, A], with minus infinity for an action that it can't play."""
        masks, rows = view.masks, _choices(view)
        logits, memory = np.zeros(masks.shape, np.float32), self._recall(view, rows)
        if rows.any():
            seen = view.observations[rows], masks[rows], memory[rows]
            logits[rows] = self.network.logits(view.game, *seen)
        logits[~masks] = -np.inf
        return logits

    def in_rows(self, rows: Ints) -> "NetworkAgent":
        """An agent that goes on from these rows of the view that this one was last asked about."""
        if not self.has_memory:
            return self
        twin = self.twin()
        remembered = {name: each[rows] for name, each in vars(self._memory).items()}
        vars(twin._memory).update(remembered)  # noqa: SLF001
        return twin

    def _recall(self, view: View, choices: Bools) -> Floats:
        """Each row's memory with this view in it: once, however often the agent is asked."""
        if not self.has_memory:
            return np.zeros((len(view), 0), np.float32)
        if len(self._memory.steps) != len(view):
            self._memory = _Memory(self.network.first_memory(len(view), self._rng))
        memory = self._memory
        memory.move_to(view)
        if choices.any():
            seen = view.observations[choices], memory.before[choices]
            memory.now[choices] = self.network.remember(view.game, *seen)
        return memory.now

    def _renew_the_first_memory(self) -> None:
        """Not at each question, so that a game's first `probabilities` are those of its `act`."""
        if self.has_memory:
            self._memory.first = self.network.first_memory(len(self._memory.first), self._rng)


class _Memory:
    """For each row: the step that it was last asked about, and its memory before and after that."""

    def __init__(self, first: Floats) -> None:
        self.first = first  # For each row's next game.
        self.steps = np.zeros(len(first), np.int64)
        self.before, self.now = first.copy(), first.copy()

    def move_to(self, view: View) -> None:
        steps = np.where(view.paused, self.steps, raw.tables(view)["steps"])
        self.before[steps > self.steps] = self.now[steps > self.steps]
        is_another_game = view.first | (steps < self.steps)
        self.before[is_another_game] = self.now[is_another_game] = self.first[is_another_game]
        self.steps = steps


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


def _choices(view: View) -> Bools:
    choices: Bools = view.masks.sum(axis=1) > 1
    return choices
