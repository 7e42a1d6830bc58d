"""The agent `search`: perfect-information Monte Carlo (PIMC) by rollouts, for any game."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from runnerup.agents.baselines import baselines_of
from runnerup.agents.heuristic import HeuristicAgent, new_guide
from runnerup.agents.search.analysis import Analysis
from runnerup.agents.shortlist import Heuristic
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints, Records
from runnerup.envs.core import raw
from runnerup.envs.core.agent import certainly, check_same_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View, determinize
from runnerup.envs.kernels.compiling import entry_point, fast_kernel
from runnerup.envs.kernels.masks import draw_one, pack, packed, padded_masks
from runnerup.envs.kernels.rules import Rules
from runnerup.envs.kernels.streams import Purpose, derive_seed, stream
from runnerup.envs.kernels.tables import repeated
from runnerup.envs.kernels.vectors import clear_bytes

_MOST_ROLLOUTS = 1_000_000
_RANDOM_ACTIONS = int(Purpose.RANDOM_ACTIONS)
# The heuristic's own choice stays unless another beats it by this many standard errors.
_BENEFIT_OF_THE_DOUBT = 0.5


@fast_kernel
def _suggest_nothing(guide: Any, setup: Any, observation: Floats, mask: Bools) -> None:
    """It is never asked, since no step is guided."""


_UNGUIDED = Heuristic(suggest=_suggest_nothing, guided_steps=0)


class SearchAgent:
    """Perfect-information Monte Carlo (PIMC) search, by rollouts and sequential halving.

    It compares the heuristic's best few actions, and rolls out with the heuristic. In a game that
    has none, it compares all legal actions, and rolls out at random.

    Args:
        rollouts: the budget for one decision. The default takes about 20 ms in our games. It is a
            count and not a time, so that results repeat.
    """

    def __init__(self, game: Game, rollouts: int | None = None) -> None:
        self._game = game
        usual = int(self._heuristic.effort / (game.num_players + 0.5))
        budget = usual if rollouts is None else rollouts
        self._budget = checks.integer("rollouts", budget, 1, _MOST_ROLLOUTS)
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        """Restart its random choices."""
        self._seed = checks.seed(seed)
        self._num_rounds = 0

    def act(self, view: View) -> Ints:
        """Return one action for each row of the view, as [N] integers."""
        actions: Ints = self.analyse(view).improved.argmax(axis=1)
        return actions

    def analyse(self, view: View) -> Analysis:
        """The prior is certain of the heuristic's choice, and the improved one of its own."""
        check_same_game(view, self._game)
        shortlists = self._shortlists(view)
        actions, values = shortlists[:, 0].copy(), np.full(view.masks.shape, np.nan)
        for row in np.flatnonzero(shortlists[:, 1] >= 0):
            candidates, table = (
                shortlists[row][shortlists[row] >= 0],
                raw.tables(view)[row : row + 1],
            )
            actions[row] = self._best_of(candidates, table, view.seat, values[row])
        if self._heuristic.stops_at_reward:  # Then they leave out the later rewards.
            values[:] = np.nan
        return Analysis(certainly(shortlists[:, 0], view), values, certainly(actions, view))

    @property
    def _heuristic(self) -> Heuristic:
        return baselines_of(self._game).heuristic or _UNGUIDED

    def _shortlists(self, view: View) -> Ints:
        """[N, 2 or more], each row's candidates, and then -1."""
        if self._heuristic is not _UNGUIDED:
            return HeuristicAgent().shortlists(view, self._heuristic.candidates)
        _, masks = raw.kernel_inputs(view)
        legal_first = np.argsort(~masks, axis=1, kind="stable")
        return np.where(np.take_along_axis(masks, legal_first, axis=1), legal_first, -1)

    def _best_of(self, candidates: Ints, table: Records, seat: int, values: Floats) -> int:
        """It fills `values`. The first candidate, the heuristic's choice, is in every round."""
        num_rounds = math.ceil(math.log2(len(candidates)))
        rewards = np.zeros((0, len(candidates)))
        benefit = 0 if self._heuristic is _UNGUIDED else _BENEFIT_OF_THE_DOUBT
        for _ in range(num_rounds):
            deals = max(self._budget // (num_rounds * len(candidates)), 2)
            rewards = np.vstack([rewards, self._roll_out(table, seat, candidates, deals)])
            gains = rewards - rewards[:, :1]
            values[candidates] = gains.mean(axis=0)
            margin = benefit * gains.std(axis=0) / math.sqrt(len(gains))
            lower_bounds = gains.mean(axis=0) - margin
            best = int(candidates[lower_bounds.argmax()])
            challengers = 1 + np.argsort(-lower_bounds[1:], kind="stable")[: len(candidates) // 2]
            kept = [0, *challengers]
            candidates, rewards = candidates[kept], rewards[:, kept]
        values += rewards[:, 0].mean()
        return best

    def _roll_out(self, table: Records, seat: int, candidates: Ints, deals: int) -> Floats:
        """[deal, candidate]: what the seat earns in each rollout."""
        game, heuristic = self._game, self._heuristic
        self._num_rounds += 1
        seed = derive_seed(self._seed, Purpose.AGENT, self._num_rounds)
        copies = determinize(game, table, seat, deals, seed)
        tables = repeated(copies, len(candidates))
        rewards = np.zeros((deals, len(candidates)))
        mask = padded_masks((), game.num_actions)
        _rollout_loop(game.rules, heuristic)(
            tables,
            raw.setups(game),
            new_guide(heuristic, game, 1),
            seat,
            candidates,
            rewards.reshape(-1),
            np.zeros(game.observation_size, np.float32),
            mask,
            packed(mask),
            np.zeros((2, game.num_players), np.int64),
        )
        return rewards


@functools.cache
def _rollout_loop(rules: Rules, heuristic: Heuristic) -> Callable[..., None]:
    must_act, mark_legal, play = rules.must_act, rules.mark_legal, rules.play
    for_seat, suggest = rules.for_seat, heuristic.suggest
    guided_steps, stops_at_reward = heuristic.guided_steps, heuristic.stops_at_reward

    @entry_point
    def roll_out_rows(
        tables: Records,
        setups: Records,
        guides: Records,
        searcher: int,
        candidates: Ints,
        rewards: Floats,
        observation: Floats,
        mask: Bools,
        words: Ints,
        moves: Ints,
    ) -> None:
        """Each deal has a row for each candidate in turn. All after `rewards` is scratch."""
        setup, guide, actions, opening = setups[0], guides[0], moves[0], moves[1]
        for row in range(len(tables)):
            table, candidate = tables[row], row % len(candidates)
            before, step = table.returns[searcher], 0
            while not table.done and (table.returns[searcher] == before or not stops_at_reward):
                for seat in range(setup.num_players):
                    if not must_act(table, seat):
                        actions[seat] = setup.wait_action
                    elif step == 0 and seat == searcher:
                        actions[seat] = candidates[candidate]
                    elif step == 0 and candidate > 0:
                        actions[seat] = opening[seat]  # Rivals can't see which one is tried.
                    else:
                        clear_bytes(mask)
                        mark_legal(table, setup, seat, mask)
                        if step < guided_steps:
                            clear_bytes(observation)
                            for_seat(table, setup, seat, observation)
                            guide.count = 0
                            suggest(guide, setup, observation, mask)
                            actions[seat] = guide.actions[0]
                        else:
                            key = stream(table.seed, _RANDOM_ACTIONS, step)
                            pack(mask, words)
                            actions[seat] = draw_one(words, key, seat)
                    if step == 0:
                        opening[seat] = actions[seat]
                play(table, setup, actions)
                table.steps += 1
                step += 1
            rewards[row] = table.returns[searcher] - before

    return roll_out_rows
