"""A run in memory: a rollout, an update, and now and then an evaluation. It knows no learner."""

import contextlib
import copy
import dataclasses
import itertools
import statistics
import time

from runnerup.agents.clocks import clocks
from runnerup.agents.exploitability import nash_conv
from runnerup.agents.policies.agent import NetworkAgent, Policy
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.text import listed
from runnerup.envs.kernels.streams import Purpose, derive_seed
from runnerup.train.learners.catalogue import learner_class
from runnerup.train.learners.divergence import DivergedError, stopping_if_diverged
from runnerup.train.learners.learner import Learner, Progress, blaming_own_classes, networks_of
from runnerup.train.play.league import TRAINING_OPPONENTS, League
from runnerup.train.play.rollout import Rollout, smallest_share
from runnerup.train.runs.evaluation import NASH_CONV, evaluate
from runnerup.train.runs.experiments import Experiment, refuse_held_out
from runnerup.train.runs.figures import league_figures, loggable, share_column
from runnerup.train.seeding import seeded
from runnerup.train.settings import Settings
from runnerup.train.workers.team import averaging_gradients, check_agreement, mean_figures, own_seed

_MOST_EMPTY_ROLLOUTS = 100
_PATIENCE = 20  # Rollouts, for a learner that chooses its own opponents to meet the run's.


class Trainer:
    """All of a run's state: the learner, the league, and the history so far."""

    def __init__(self, experiment: Experiment, start: Policy | None = None) -> None:
        self.experiment, self.start = experiment, start
        self.held_out: set[str] = set()  # Those that its rollouts have met.
        self.game, settings = experiment.game, experiment.settings
        self.league = League(
            self.game,
            [experiment.agents.get(name, name) for name in settings.opponents],
            settings.snapshots,
            weights=settings.opponent_weights or None,
            mixed=settings.mixed_opponents,
        )
        self._games = experiment.games
        self.history: list[Json] = []  # One row a rollout.
        self.first_point: Json = {}  # Of the curve, before any training.
        kind, teacher = learner_class(settings.learner), experiment.agents.get(settings.teacher)
        with (
            seeded(settings.seed, settings.threads, settings.device),
            blaming_own_classes(self.game, settings, 0, ValueError),
        ):
            self.learner = kind(self.game, settings, start, teacher)

    @property
    def settings(self) -> Settings:
        return self.experiment.settings

    @property
    def steps_done(self) -> int:
        return int(self.history[-1]["steps"]) if self.history else 0

    @property
    def finished(self) -> bool:
        return self.steps_done >= self.settings.steps

    @property
    def progress(self) -> Progress:
        """An extended run's schedules follow what `steps` was at the time."""
        settings, done, rollouts = self.settings, self.steps_done, len(self.history)
        earlier = (max(steps, done + 1) for at, steps in settings.extensions if done < at)
        seed = derive_seed(settings.seed, Purpose.ROLLOUT, rollouts)
        return Progress(done, rollouts, next(earlier, settings.steps), seed)

    def begin_curve(self) -> None:
        with seeded(self.settings.seed, self.settings.threads):
            self.first_point = {"steps": 0, **self._evaluate()}

    def agent(self) -> NetworkAgent:
        own, settings = self._learners_agent(), self.settings
        return NetworkAgent(own.network, settings.greedy or own.greedy, settings.sampled_steps)

    def _learners_agent(self) -> NetworkAgent:
        with blaming_own_classes(self.game, self.settings, self.steps_done, ValueError):
            agent = self.learner.agent()
        if not isinstance(agent, NetworkAgent):
            raise ValueError(
                f"{self.settings.learner}'s agent() must return the agent() of one of its "
                f"networks, not {checks.shown(agent)}"
            )
        return agent

    def advance(self) -> Json:
        """One rollout. All its chance comes from the run's seed and its own number."""
        settings, workers, start = self.settings, self.learner.workers, time.perf_counter()
        self.learner.settings, self.learner.progress = settings, (progress := self.progress)
        with seeded(progress.seed, settings.threads, settings.device), clocks() as running:
            _, cpu_start = running.now()
            if self.league.has_past and progress.rollouts % settings.snapshot_every == 0:
                self.league.add_snapshot(self._learners_agent(), progress.steps)
            rollout = self._play()
            # A single decision can't be normalised.
            figures = self._update(rollout) if smallest_share(rollout) > 1 else {}
            played = {
                "environment_seconds": rollout.environment_seconds,
                "mean_return": rollout.mean_return,
            }
            played |= league_figures(self.league, rollout)
            figures = mean_figures(workers, played | figures)
            # A large state takes long to compare, so that is done ever more seldom.
            if workers.count > 1 and (progress.rollouts + 1).bit_count() == 1:
                check_agreement(workers, settings.learner, self.learner.state_dict())
            row: Json = {
                "steps": progress.steps + rollout.steps,
                "seconds": time.perf_counter() - start,
                "cpu_seconds": sum(workers.gathered(running.now()[1] - cpu_start)),
                **figures,
            }
            if self._evaluations_by(row["steps"]) > self._evaluations_by(progress.steps):
                row |= self._evaluate()
        self.history.append(row)
        self._check_that_it_meets_its_opponents()
        if len(self.history) >= _MOST_EMPTY_ROLLOUTS and self.steps_done == 0:
            raise ValueError(f"the learner never has a choice in {self.game}: nothing to learn")
        return row

    def _play(self) -> Rollout:
        league = copy.copy(self.league)  # It shares the members.
        league.game = self._games[len(self.history) % len(self._games)]
        with (
            self._with_chance_of_its_own(),
            blaming_own_classes(self.game, self.settings, self.steps_done, ValueError),
        ):
            rollout = self.learner.play(league)
        if not isinstance(rollout, Rollout):
            raise ValueError(f"{self.settings.learner}'s play must return a Rollout")
        return self._with_what_the_others_met(rollout)

    def _with_what_the_others_met(self, rollout: Rollout) -> Rollout:
        """All workers then have the same league, and know each other's numbers of decisions."""
        workers, members = self.learner.workers, self.league.members
        own = len(rollout), rollout.held_out, [each.strength for each in members]
        sizes, held_out, strengths = zip(*workers.gathered(own), strict=True)
        refuse_held_out(met := sorted({*itertools.chain(*held_out)}), self.settings)
        self.held_out |= {*met}
        for member, each in zip(members, zip(*strengths, strict=True), strict=True):
            member.strength = statistics.fmean(each)
        others = sizes[: workers.rank] + sizes[workers.rank + 1 :]
        return dataclasses.replace(rollout, elsewhere=others)

    def _with_chance_of_its_own(self) -> contextlib.AbstractContextManager[None]:
        """Workers play with other random numbers, and then update with the same."""
        settings, workers = self.settings, self.learner.workers
        if workers.count == 1:
            return contextlib.nullcontext()
        return seeded(own_seed(workers, self.progress.seed), settings.threads, settings.device)

    def _check_that_it_meets_its_opponents(self) -> None:
        """Or else a run would name opponents that it never met, such as the target of `exploit`."""
        rollouts, named = len(self.history), self.settings.opponents
        is_due = rollouts == _PATIENCE or (self.finished and rollouts < _PATIENCE)
        if not is_due or type(self.learner).play is Learner.play or self.game.num_players == 1:
            return
        named = tuple(name for name in named if name not in TRAINING_OPPONENTS)
        labels = [self.experiment.agents[name].label for name in named]
        if named and not any(
            row.get(share_column(each)) for row in self.history for each in labels
        ):
            raise ValueError(
                f"{self.settings.learner}'s play has not met {listed(named)} in {rollouts} "
                "rollouts: pass on the run's league, or leave the opponents out"
            )

    def _update(self, rollout: Rollout) -> dict[str, float]:
        scaled = dataclasses.replace(rollout, rewards=self.settings.reward_scale * rollout.rewards)
        with (
            stopping_if_diverged(networks_of(self.learner), self.steps_done),
            averaging_gradients(self.learner.workers),
            blaming_own_classes(self.game, self.settings, self.steps_done, DivergedError),
        ):
            return loggable(self.learner.update(scaled) or {})

    def _evaluations_by(self, steps: int) -> int:
        planned = self.progress.planned_steps
        return min(steps, planned) * self.settings.evaluations // planned

    def _evaluate(self) -> Json:
        settings, agent = self.settings, self.agent()
        point = evaluate(self.game, agent, settings.seed, settings.evaluation_deals)
        return point | ({NASH_CONV: nash_conv(self.game, agent)} if settings.nash_conv else {})
