"""Finding a response to an agent. It is chosen on some deals, and measured on others."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from runnerup.agents.naming.catalogue import built_in
from runnerup.agents.naming.searching import search_over
from runnerup.agents.naming.spec import AgentSpec
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.benchmarks.jobs import training
from runnerup.benchmarks.jobs.progress import share_of
from runnerup.benchmarks.jobs.workspace import Workspace
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.matches.duplicate import play_matches
from runnerup.benchmarks.matches.summaries import Side, gain_in
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import SEARCH, TRAINED, Response
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.streams import Purpose, derive_seed

_MOST_TRIAL_DEALS = 1024


@dataclasses.dataclass
class Target:
    """An agent, and all that has been found against it so far."""

    agent: AgentSpec
    run: Path  # Of its trained response.
    search_deals: int
    candidates: dict[str, AgentSpec] = dataclasses.field(default_factory=dict)
    trials: dict[str, Response] = dataclasses.field(default_factory=dict)
    start: AgentSpec | None = None
    chosen: dict[str, str] = dataclasses.field(default_factory=dict)
    measured: dict[str, Response] = dataclasses.field(default_factory=dict)

    @property
    def searched(self) -> str | None:
        """The policy that its search is over."""
        over = self.candidates[SEARCH].over if SEARCH in self.candidates else None
        if over is None:
            return None
        return TRAINED if over is self.candidates.get(TRAINED) else over.label


@dataclasses.dataclass(frozen=True)
class Finder:
    game: Game
    deals: int
    seed: int
    space: Workspace
    on_progress: Callable[[float], None] | None

    def try_shipped_agents(self, targets: Sequence[Target], selfplay: str) -> None:
        """Training starts from the best of the trained policies, the agent's own among them."""
        ours = map(built_in, ["heuristic", "ppo", selfplay])
        shipped = {spec.name: spec for spec in ours if _fits(spec, self.game)}
        for target in targets:
            target.candidates |= shipped
        self._try(targets, "shipped", 0, 0.1)
        for target in targets:
            gains = {spec: target.trials[name].return_gain for name, spec in shipped.items()}
            gains |= {target.agent: 0} if target.agent.file else {}
            trained = [spec for spec in gains if _can_be_fine_tuned(spec(self.game))]
            target.start = max(trained, key=gains.__getitem__, default=None)

    def train(self, targets: Sequence[Target], experiment_for: Callable[[Target], Any]) -> None:
        jobs = [training.Training(experiment_for(target), target.run) for target in targets]
        for done, _ in enumerate(self.space.run(jobs), start=1):
            if self.on_progress:
                self.on_progress(0.1 + 0.5 * done / len(jobs))
        for target, job in zip(targets, jobs, strict=True):
            target.candidates[TRAINED] = job.agent()

    def choose_and_measure(self, targets: Sequence[Target]) -> None:
        for target in targets:
            target.candidates |= {SEARCH: self._search_for(target)} if target.search_deals else {}
        self._try(targets, "trial", 0.6, 0.75)
        asked = []
        for target in targets:
            # Its own gain is a sure 0, which would hide any response's that is small.
            others = {
                method: trial
                for method, trial in target.trials.items()
                if target.candidates[method].identity != target.agent.identity
            }
            target.chosen = {each: _best(others, each) for each in ("win share", "return")}
            own = [method for method in (TRAINED, SEARCH) if method in target.candidates]
            asked += [(target, method) for method in dict.fromkeys([*own, *target.chosen.values()])]
        deals = [t.search_deals if method == SEARCH else self.deals for t, method in asked]
        for (target, method), response in zip(
            asked, self._play(asked, deals, self.seed, "match", 0.75, 1), strict=True
        ):
            target.measured[method] = response

    def _search_for(self, target: Target) -> AgentSpec:
        """Over the first that has a critic. The trained response's has learnt the agent's ways."""
        policies = target.candidates.get(TRAINED), target.start, *target.candidates.values()
        policy = next(
            (p for p in policies if p and getattr(p(self.game), "has_critic", False)), None
        )
        if policy is None:
            return built_in(SEARCH)
        model = target.agent.source  # Of a search, only its policy is quick enough.
        return search_over(policy, rivals=model if _can_be_rolled_out(model(self.game)) else None)

    def _try(self, targets: Sequence[Target], stage: str, *progress: float) -> None:
        asked = [(t, method) for t in targets for method in t.candidates if method not in t.trials]
        usual = min(self.deals, _MOST_TRIAL_DEALS)
        deals = [-(-t.search_deals // 2) if method == SEARCH else usual for t, method in asked]
        seed = derive_seed(self.seed, Purpose.TRIAL)
        for (target, method), response in zip(
            asked, self._play(asked, deals, seed, stage, *progress), strict=True
        ):
            target.trials[method] = response

    def _play(
        self,
        asked: list[tuple[Target, str]],
        deals: list[int],
        seed: int,
        stage: str,
        *progress: float,
    ) -> list[Response]:
        """Each response's match, and then that of the agent itself on as many deals, once."""
        matches: dict[tuple[Path, str | None, int], Match] = {}
        for (target, method), count in zip(asked, deals, strict=True):
            rest = [] if is_solo(self.game) else [target.agent]
            for key, single in [(method, target.candidates[method]), (None, target.agent)]:
                matches[target.run, key, count] = Match(self.game, [single, *rest], count, seed)
        tallies = play_matches(
            [*matches.values()], self.space, share_of(self.on_progress, *progress), stage
        )
        sides = {
            key: Side(matches[key], tally, 0) for key, tally in zip(matches, tallies, strict=True)
        }
        return [
            _response(method, sides[target.run, method, count], sides[target.run, None, count])
            for (target, method), count in zip(asked, deals, strict=True)
        ]


def _can_be_fine_tuned(agent: object) -> bool:
    return isinstance(agent, NetworkAgent) and not agent.has_memory


def _can_be_rolled_out(agent: object) -> bool:
    """A user's agent must say so: it would be asked thousands of times a move, about any seat."""
    return isinstance(agent, NetworkAgent) or getattr(agent, "has_memory", None) is False


def _fits(spec: AgentSpec, game: Game) -> bool:
    try:
        spec(game)
    except DeclinedError:
        return False
    return True


def _best(trials: Mapping[str, Response], measure: str) -> str:
    """By the low end of the interval, since search is tried on far fewer deals."""

    def merit(method: str) -> tuple[float, float]:
        gain, interval = gain_in(trials[method], measure)
        return interval.low if interval else -math.inf, gain

    return max(trials, key=merit)


def _response(method: str, responder: Side, itself: Side) -> Response:
    """`itself` is the agent in the responder's place, on the same deals."""
    seats, returns = range(len(itself.places)), responder.mean_return() - itself.mean_return()
    return Response(
        method,
        responder.match.deals,
        responder.result(method),
        (responder.win_share() - itself.win_share()).estimate(),
        [(responder.win_share(seat) - itself.win_share(seat)).estimate() for seat in seats],
        returns.mean,
        returns.estimate_if_enough(),
    )
