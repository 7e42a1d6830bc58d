"""The agent `search`: flat Monte Carlo over imagined games, for any game."""

import functools
import math
from collections.abc import Callable
from types import ModuleType

import numpy as np

from runnerup.agents.heuristic import HeuristicAgent, heuristic_of, new_guide
from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints, Records, Words
from runnerup.envs.core.agent import check_same_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View, imagine
from runnerup.envs.kernels.compiling import entry_point
from runnerup.envs.kernels.masks import draw_one, padded_masks
from runnerup.envs.kernels.streams import Purpose, derive_seed, stream
from runnerup.envs.kernels.tables import as_bytes, clear, from_bytes

_MOST_ROLLOUTS = 1_000_000
_RANDOM_ACTIONS = int(Purpose.RANDOM_ACTIONS)
# The heuristic's own choice stays unless another beats it by this many standard errors.
_BENEFIT_OF_THE_DOUBT = 0.5


class SearchAgent:
    """Tries the heuristic's best few actions on the same imagined deals, halving them in rounds.

    Args:
        rollouts: the budget for one decision. The default takes about 20 ms. It is a count and
            not a time, so that results repeat.
    """

    def __init__(self, game: Game, rollouts: int | None = None) -> None:
        self._game = game
        self._heuristic = HeuristicAgent()
        self._settings = heuristic_of(game).SEARCH
        usual = int(self._settings.effort / (game.num_players + 0.5))
        budget = usual if rollouts is None else rollouts
        self._budget = checks.integer("rollouts", budget, 1, _MOST_ROLLOUTS)
        self.reseed(0)

    def reseed(self, seed: int) -> None:
        """Restart its random choices."""
        self._seed = checks.seed(seed)
        self._num_rounds = 0

    def act(self, view: View) -> Ints:
        """One action for each row of the view."""
        check_same_game(view, self._game)
        shortlists = self._heuristic.shortlists(view, self._settings.candidates)
        actions = shortlists[:, 0].copy()
        for row in np.flatnonzero(shortlists[:, 1] >= 0):
            candidates = shortlists[row][shortlists[row] >= 0]
            actions[row] = self._best_of(candidates, view._tables[row : row + 1], view.seat)
        return actions

    def _best_of(self, candidates: Ints, table: Records, seat: int) -> int:
        """The first candidate, the heuristic's choice, is in every round as the one to beat."""
        num_rounds = math.ceil(math.log2(len(candidates)))
        rewards = np.zeros((0, len(candidates)))
        for _ in range(num_rounds):
            deals = max(self._budget // (num_rounds * len(candidates)), 2)
            rewards = np.vstack([rewards, self._roll_out(table, seat, candidates, deals)])
            gains = rewards - rewards[:, :1]
            doubt = _BENEFIT_OF_THE_DOUBT * gains.std(axis=0) / math.sqrt(len(gains))
            merits = gains.mean(axis=0) - doubt
            best = int(candidates[merits.argmax()])
            challengers = 1 + np.argsort(-merits[1:], kind="stable")[: len(candidates) // 2]
            kept = [0, *challengers]
            candidates, rewards = candidates[kept], rewards[:, kept]
        return best

    def _roll_out(self, table: Records, seat: int, candidates: Ints, deals: int) -> Floats:
        """[deal, candidate]: the seat's next reward. Only imagined games get any further."""
        game = self._game
        self._num_rounds += 1
        seed = derive_seed(self._seed, Purpose.AGENT, self._num_rounds)
        imagined = imagine(game, table, seat, deals, seed)
        tables = from_bytes(as_bytes(imagined).repeat(len(candidates), axis=0), table.dtype)
        rewards = np.zeros((deals, len(candidates)))
        mask = padded_masks((), game.num_actions)
        _rollout_loop(game._rules, game._observe, heuristic_of(game))(
            tables,
            game._setups,
            new_guide(game, 1),
            seat,
            candidates,
            self._settings.guided_steps,
            rewards.reshape(-1),
            np.zeros(game.observation_size, np.float32),
            mask,
            mask.view(np.uint64),
            np.zeros((2, game.num_players), np.int64),
        )
        return rewards


@functools.cache
def _rollout_loop(
    rules: ModuleType, observe: ModuleType, heuristic: ModuleType
) -> Callable[..., None]:
    def roll_out_rows(
        tables: Records,
        setups: Records,
        guides: Records,
        searcher: int,
        candidates: Ints,
        guided_steps: int,
        rewards: Floats,
        observation: Floats,
        mask: Bools,
        mask_words: Words,
        moves: Ints,
    ) -> None:
        """Each deal has a row for each candidate in turn. All after `rewards` is scratch."""
        setup, guide, actions, opening = setups[0], guides[0], moves[0], moves[1]
        for row in range(len(tables)):
            table, candidate = tables[row], row % len(candidates)
            before, step = table.returns[searcher], 0
            while not table.done and table.returns[searcher] == before:
                for seat in range(setup.num_players):
                    if not rules.must_act(table, seat):
                        actions[seat] = setup.wait_action
                    elif step == 0 and seat == searcher:
                        actions[seat] = candidates[candidate]
                    elif step == 0 and candidate > 0:
                        actions[seat] = opening[seat]  # Rivals can't see which one is tried.
                    else:
                        clear(mask)
                        rules.mark_legal(table, setup, seat, mask)
                        if step < guided_steps:
                            clear(observation)
                            observe.for_seat(table, setup, seat, observation)
                            guide.count = 0
                            heuristic.suggest(guide, setup, observation, mask)
                            actions[seat] = guide.actions[0]
                        else:
                            key = stream(table.seed, _RANDOM_ACTIONS, step)
                            actions[seat] = draw_one(mask_words, key, seat)
                    if step == 0:
                        opening[seat] = actions[seat]
                rules.play(table, setup, actions)
                step += 1
            rewards[row] = table.returns[searcher] - before

    roll_out_rows.__qualname__ = f"{heuristic.__name__}.roll_out_rows"
    return entry_point(roll_out_rows)
