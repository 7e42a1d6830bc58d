"""The training loop: play a rollout, learn from it, and now and then evaluate."""

import contextlib
import time
from collections.abc import Iterator

import numpy as np
import torch

from runnerup.agents.catalogue import AgentSource
from runnerup.agents.match import play_rotations
from runnerup.agents.policies.network import NetworkAgent
from runnerup.base.arrays import Bools, Floats, Ints, Json
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.streams import Purpose, derive_seed, derive_seeds
from runnerup.train.config import Config
from runnerup.train.learner import updates
from runnerup.train.learner.league import League
from runnerup.train.learner.model import export_network, new_model
from runnerup.train.learner.rollout import play_rollout

BASELINES = ["random", "heuristic"]
_MOST_EMPTY_ROLLOUTS = 100


class Trainer:
    """All of a run's state: the model with its optimiser, the league, and the history so far."""

    def __init__(self, game: Game, config: Config) -> None:
        self.game = game
        self.config = config
        self.league = League(config)
        self.history: list[Json] = []  # One row a rollout.
        with torch_seeded(config.seed, config.threads):
            self.model = new_model(game, config)

    @property
    def steps_done(self) -> int:
        return int(self.history[-1]["steps"]) if self.history else 0

    @property
    def finished(self) -> bool:
        return self.steps_done >= self.config.steps

    def agent(self) -> NetworkAgent:
        return NetworkAgent(export_network(self.model, self.config), self.config.greedy)

    def advance(self) -> Json:
        """One rollout. All its chance comes from the run's seed and its own number."""
        config, steps_before, start = self.config, self.steps_done, time.perf_counter()
        seed = derive_seed(config.seed, Purpose.ROLLOUT, len(self.history))
        rng = np.random.default_rng(seed)
        if self.league.wants_snapshot(len(self.history)):
            self.league.add_snapshot(export_network(self.model, config), steps_before)
        teacher = config.teacher if steps_before < config.teacher_steps else None

        with torch_seeded(seed, config.threads):
            opponents = self.league.draw(rng)
            rollout = play_rollout(self.game, config, self._decide, opponents, seed, teacher)
            losses, steps = {}, len(rollout.decisions.actions) if rollout.decisions else 0
            if rollout.decisions and steps > 1:  # One advantage can't be normalised.
                update = updates.imitate if teacher else updates.improve
                losses = update(self.model, rollout.decisions, self._learning_rate(), rng)

        row: Json = {
            "steps": steps_before + steps,
            "seconds": time.perf_counter() - start,
            "environment_seconds": rollout.environment_seconds,
            "mean_return": rollout.mean_return,
            **losses,
        }
        if self._evaluations_by(row["steps"]) > self._evaluations_by(steps_before):
            row |= self._evaluate()
        self.history.append(row)
        self._stop_if_stuck()
        return row

    def _decide(self, observations: Floats, masks: Bools) -> tuple[Ints, Floats, Floats]:
        with torch.no_grad():
            seen = torch.as_tensor(observations, device=self.model.device)
            actions, values, log_probs = self.model.policy(seen, action_masks=masks)
        return (
            actions.numpy(force=True),
            values.numpy(force=True)[:, 0],
            log_probs.numpy(force=True),
        )

    def _learning_rate(self) -> float:
        """It falls linearly to 0 over the warm start, and again over the rest."""
        config, done = self.config, self.steps_done
        if done < config.teacher_steps:
            return config.teacher_learning_rate * (1 - done / config.teacher_steps)
        return config.learning_rate * (config.steps - done) / (config.steps - config.teacher_steps)

    def _evaluations_by(self, steps: int) -> int:
        return min(steps, self.config.steps) * self.config.evaluations // self.config.steps

    def _evaluate(self) -> Json:
        """The exported agent against each baseline, always on the same deals."""
        game, figures = self.game, {}
        seeds = derive_seeds(self.config.seed, Purpose.LEARNING_CURVE, self.config.evaluation_deals)
        for baseline in BASELINES:
            line_up: list[AgentSource] = [self.agent(), *[baseline] * (game.num_players - 1)]
            played = play_rotations(game, line_up, seeds)
            figures[f"win_share_against_{baseline}"] = float(played.wins[..., 0].mean())
            figures[f"return_against_{baseline}"] = float(played.returns[..., 0].mean())
        return figures

    def _stop_if_stuck(self) -> None:
        if len(self.history) >= _MOST_EMPTY_ROLLOUTS and self.steps_done == 0:
            raise ValueError(f"the learner never has a choice in {self.game}: nothing to learn")


@contextlib.contextmanager
def torch_seeded(seed: int, threads: int) -> Iterator[None]:
    """Seed torch and fix its threads, which decide how sums round; then put the caller's back."""
    callers_threads = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(callers_threads)
