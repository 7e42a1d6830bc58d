"""The agent `search@…`: one step of mirror descent on a trained policy, at each decision.

That is update-equivalence search (Sokota and others, arXiv 2304.13138).
"""

import dataclasses
import math
from typing import Any

import numpy as np

from runnerup.agents.baselines import baselines_of
from runnerup.agents.policies.agent import NetworkAgent, softmax
from runnerup.agents.sampling import drawn
from runnerup.agents.search.analysis import Analysis
from runnerup.agents.search.rollouts import Rollouts
from runnerup.agents.search.settings import SearchSettings
from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.agent import Agent, check_same_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import Player
from runnerup.envs.core.view import View
from runnerup.envs.kernels.streams import Purpose, derive_seed

_REACH = 4  # A candidate's logit is at most this far below the best.
_ROLLOUTS_AT_ONCE = 4096


class PolicySearch:
    """Improves a trained policy by rollouts of that policy, which its critic cuts off.

    The improved distribution is in proportion to `prior * exp(action_values / temperature)`, where
    an action that was not tried counts as the others' mean under the prior. It plays the likeliest
    action of that where the policy is greedy, and else samples it.

    Args:
        policy: a trained policy, from `make_agent`. With no critic, rollouts go on to the end.
        rivals: the agent that the other seats are taken to be; by default, the policy. Unless it
            is a trained policy, it must have no memory, and is reseeded with the search.
        settings: changes to the game's `SearchSettings`, such as `rollouts=2000`.
    """

    def __init__(
        self, game: Game, policy: Agent, *, rivals: Agent | None = None, **settings: Any
    ) -> None:
        if not isinstance(policy, NetworkAgent):
            raise ValueError(f"search needs a trained policy, not {checks.shown(policy)}")
        if not isinstance(rivals, Agent | None):
            raise ValueError(f"rivals must be an agent with act(view), not {checks.shown(rivals)}")
        usual = baselines_of(game).search
        defaults = dataclasses.asdict(usual(game) if callable(usual) else usual)
        changes = checks.keys("the settings of search", settings, [], defaults)
        self.settings = SearchSettings(**{**defaults, **changes})
        self.policy = policy.twin()
        self._game, self._rivals = game, policy if rivals is None else rivals
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        """Restart its random choices."""
        self.policy.reseed(seed)
        self._rng = np.random.default_rng(derive_seed(seed, Purpose.RESAMPLE))
        if not isinstance(self._rivals, NetworkAgent):
            Player(self._rivals, "the model of the rivals", self._game.name).reseed(seed)

    def act(self, view: View) -> Ints:
        """Return one action for each row of the view, as [N] integers."""
        improved = self.analyse(view).improved
        if self.policy.has_memory:
            self.policy.act(view)  # So that a mixture draws anew for the next game.
        actions: Ints = improved.argmax(axis=1)
        if (rows := self.policy.samples_in(view)).any():
            actions[rows] = drawn(improved[rows], self._rng.random(rows.sum()))
        return actions

    def analyse(self, view: View) -> Analysis:
        """Search each row that has two candidates or more, on new determinizations."""
        check_same_game(view, self._game)
        logits, settings = self.policy.logits(view).astype(np.float64), self.settings
        candidates = np.argsort(-logits, axis=1, kind="stable")[:, : settings.candidates]
        theirs = np.take_along_axis(logits, candidates, axis=1)
        candidates[theirs < theirs[:, :1] - _REACH] = -1

        values, open_rows = np.full(logits.shape, np.nan), np.flatnonzero(candidates[:, 1] >= 0)
        at_once = math.ceil(_ROLLOUTS_AT_ONCE / settings.rollouts)
        for start in range(0, len(open_rows), at_once):
            rows = open_rows[start : start + at_once]
            found = self._by_halving(view, rows, candidates[rows], theirs[rows])
            row, slot = np.nonzero(candidates[rows] >= 0)
            values[rows[row], candidates[rows[row], slot]] = found[row, slot]

        prior, is_tried = softmax(logits), ~np.isnan(values)
        usual = np.nansum(prior * values, axis=1) / (prior * is_tried).sum(axis=1).clip(min=1e-9)
        advantages = np.where(is_tried, values - usual[:, None], 0)
        return Analysis(prior, values, softmax(logits + advantages / settings.temperature))

    def _by_halving(self, view: View, rows: Ints, candidates: Ints, logits: Floats) -> Floats:
        """[row, candidate], their values. After each round the worse half is dropped."""
        settings, width = self.settings, candidates.shape[1]
        rollouts = Rollouts(view, self.policy, self._rivals, settings)
        rounds = math.ceil(math.log2(width))
        returns = np.zeros((len(rows), 0, width))
        for _ in range(rounds):
            deals = max(settings.rollouts // (rounds * width), 1)
            more = rollouts.returns(rows, candidates, deals, int(self._rng.integers(2**62)))
            returns = np.concatenate([returns, more], axis=1)
            scores = returns.mean(axis=1) + settings.temperature * logits
            ranked = np.argsort(-scores, axis=1, kind="stable")  # Those with a NaN come last.
            width = math.ceil(width / 2)
            candidates = np.where(ranked.argsort(axis=1) < width, candidates, -1)
        # The best was tried on every deal, so the others are measured against it on theirs.
        of_best = np.take_along_axis(returns, ranked[:, None, :1], axis=2)
        values: Floats = np.ma.masked_invalid(returns - of_best).mean(axis=1).filled(np.nan)
        values += of_best.mean(axis=1)
        return values
