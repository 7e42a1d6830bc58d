"""The training loop: collect a rollout, learn from it, and now and then evaluate."""

import copy
import dataclasses
import functools
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

import numpy as np
import torch

from runnerup.agents.exploitability import nash_conv
from runnerup.agents.naming.catalogue import AgentSource, held_out_behind
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.base.arrays import Ints, Json
from runnerup.base.faults import blaming
from runnerup.base.importing import is_import_path
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.streams import Purpose, derive_seed
from runnerup.train.learner.buffer import DecisionBuffer
from runnerup.train.learner.collector import Decisions
from runnerup.train.learner.divergence import DivergedError, stopping_if_diverged
from runnerup.train.learner.evaluation import NASH_CONV, evaluate
from runnerup.train.learner.league import TRAINING_OPPONENTS, Deferred, League, league_figures
from runnerup.train.learner.model import new_model
from runnerup.train.learner.rollout import Rollout, collect
from runnerup.train.learner.schedules import ent_decay_at, learning_rate_at
from runnerup.train.learner.seeding import seeded
from runnerup.train.learner.updates import dagger_update, ppo_update
from runnerup.train.policies.catalogue import architecture_for
from runnerup.train.policies.probing import check_export
from runnerup.train.settings import Settings

_MOST_EMPTY_ROLLOUTS = 100


@dataclasses.dataclass(frozen=True)
class Experiment:
    """All that decides a run. Settings hold only names, so `agents` says what some stand for."""

    game: Game
    settings: Settings
    agents: Mapping[str, AgentSource] = dataclasses.field(default_factory=dict)

    @property
    def games(self) -> list[Game]:
        """Those that the rollouts play in turn."""
        kind: Any = type(self.game)
        variants = [self.game.options | {"num_players": n} for n in self.settings.player_counts]
        return [kind(**options) for options in variants] or [self.game]

    @property
    def held_out(self) -> list[str]:
        """The held-out opponents that it learns from, itself or through another run."""
        names = [*self.settings.opponents, self.settings.teacher, self.settings.init]
        return sorted({each for name in names for each in held_out_behind(self.agent_named(name))})

    def agent_named(self, name: str) -> AgentSource:
        return self.agents.get(name, name)

    def with_settings(self, **changes: Any) -> Self:
        """The changes must have been checked."""
        return dataclasses.replace(self, settings=self.settings.model_copy(update=changes))


class Trainer:
    """All of a run's state: the model with its optimiser, the league, and the history so far."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.game, settings = experiment.game, experiment.settings
        opponents = [
            name if name in TRAINING_OPPONENTS else self._deferred(name)
            for name in settings.opponents
        ]
        self.league = League(self.game, opponents, settings.snapshots)
        self._games = experiment.games
        self.history: list[Json] = []  # One row a rollout.
        self.first_point: Json = {}  # Of the curve, before any training.
        self.architecture = architecture_for(self.game, settings)
        with (
            seeded(settings.seed, settings.threads, settings.device),
            self._blaming_own_classes(ValueError),
        ):
            self.model = new_model(self.architecture, settings)
            self.first_attributes = dict(vars(self.model))
            check_export(self.architecture, self.model.policy)

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def steps_done(self) -> int:
        return int(self.history[-1]["steps"]) if self.history else 0

    @property
    def finished(self) -> bool:
        return self.steps_done >= self.settings.steps

    def begin_curve(self) -> None:
        with seeded(self.settings.seed, self.settings.threads):
            self.first_point = {"steps": 0, **self._evaluate()}

    def agent(self) -> NetworkAgent:
        return NetworkAgent(self.architecture.export(self.model.policy), self.settings.greedy)

    def advance(self) -> Json:
        """One rollout. All its chance comes from the run's seed and its own number."""
        settings, before, start = self.settings, self.steps_done, time.perf_counter()
        seed = derive_seed(settings.seed, Purpose.ROLLOUT, len(self.history))
        is_taught = before < settings.teacher_steps
        with seeded(seed, settings.threads, settings.device):
            if self.league.has_past and len(self.history) % settings.snapshot_every == 0:
                self.league.add_snapshot(NetworkAgent(self.agent().network, greedy=False), before)
            self.model.policy.set_training_mode(False)
            league = copy.copy(self.league)  # It shares the members.
            league.game = self._games[len(self.history) % len(self._games)]
            rollout = collect(
                league,
                functools.partial(self._decide, league.game),
                settings.games_per_rollout,
                seed,
                shaping=settings.shaping,
                teacher=self._deferred(settings.teacher) if is_taught else None,
            )
            # One advantage can't be normalised.
            losses = self._learn(rollout, seed) if len(rollout) > 1 else {}

            row: Json = {
                "steps": before + len(rollout),
                "seconds": time.perf_counter() - start,
                "environment_seconds": rollout.environment_seconds,
                "mean_return": rollout.mean_return,
            }
            row |= league_figures(self.league)
            row |= {name: loss for name, loss in losses.items() if name not in row}
            if self._evaluations_by(row["steps"]) > self._evaluations_by(before):
                row |= self._evaluate()
        self.history.append(row)
        if len(self.history) >= _MOST_EMPTY_ROLLOUTS and self.steps_done == 0:
            raise ValueError(f"the learner never has a choice in {self.game}: nothing to learn")
        return row

    def _deferred(self, name: str) -> Deferred:
        return Deferred(name, self.experiment.agent_named(name))

    def _decide(self, game: Game, decisions: Decisions) -> tuple[Ints, dict[str, Any]]:
        # A user's algorithm may want the observations themselves.
        is_stock, device = not self.settings.algorithm, self.model.device
        described = self.architecture.described(game, decisions.observations) if is_stock else {}
        with torch.no_grad(), self._blaming_own_classes():
            seen = described or torch.as_tensor(decisions.observations, device=device)
            answer = self.model.policy(seen, action_masks=decisions.masks)
        actions, values, log_probs = (part.numpy(force=True).reshape(-1) for part in answer)
        return actions, {"values": values, "log_probs": log_probs, **described}

    def _learn(self, rollout: Rollout, seed: int) -> dict[str, float]:
        model, settings, done = self.model, self.settings, self.steps_done
        planned = settings.planned_steps(done)
        rng = np.random.default_rng([seed, 1])  # The league's draws have `seed` itself.
        model.rollout_buffer = DecisionBuffer(rollout, settings.reward_scale, model, rng)
        model.num_timesteps = done + len(rollout)
        model._current_progress_remaining = max(1 - model.num_timesteps / planned, 0)  # noqa: SLF001
        learning_rate = learning_rate_at(settings, done, len(self.history))
        with stopping_if_diverged(model, done), self._blaming_own_classes(DivergedError):
            if done < settings.teacher_steps:
                return dagger_update(model, learning_rate)
            return ppo_update(model, learning_rate, ent_decay_at(settings, done))

    def _blaming_own_classes(self, *passing: type[Exception]) -> AbstractContextManager[None]:
        settings, roles = self.settings, {"policy", "algorithm"}
        own = {r: n for r, n in settings.model_dump(include=roles).items() if is_import_path(n)}
        names = " or ".join(f"the {role} {name}" for role, name in own.items())
        occasion = (
            f"training on {self.game.name} with seed {settings.seed}, at step {self.steps_done}"
        )
        return blaming(lambda: f"{occasion}: {names}", *passing) if own else nullcontext()

    def _evaluations_by(self, steps: int) -> int:
        planned = self.settings.planned_steps(self.steps_done)
        return min(steps, planned) * self.settings.evaluations // planned

    def _evaluate(self) -> Json:
        settings, agent = self.settings, self.agent()
        point = evaluate(self.game, agent, settings.seed, settings.evaluation_deals)
        return point | ({NASH_CONV: nash_conv(self.game, agent)} if settings.nash_conv else {})
