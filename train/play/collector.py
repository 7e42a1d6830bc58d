"""The games of one rollout, with the learner in some seats and its opponents in the others.

Arrays here are flat over *trajectories*: number `row * num_players + seat` is one seat of one game.
"""

import dataclasses
import functools

import numpy as np
from numpy.typing import NDArray

from runnerup.agents.naming.spec import AgentSpec
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.base.faults import AgentError
from runnerup.envs.core import raw
from runnerup.envs.core.final import Final
from runnerup.envs.core.player import Player
from runnerup.envs.core.view import View
from runnerup.envs.kernels.masks import sole_actions
from runnerup.envs.kernels.streams import Purpose, derive_seed
from runnerup.train.play.decisions import Decisions
from runnerup.train.play.league import SELF, League, seated_members

_LEARNER = -1


@dataclasses.dataclass
class _Seated:
    """An agent in one seat of some rows, which stay its own for the whole rollout."""

    player: Player
    rows: Ints
    seat: int


class Collector:
    def __init__(self, league: League, games: int, seed: int, teacher: AgentSpec | None) -> None:
        self._game = game = league.game
        self._members, seats = league.members, range(game.num_players)
        self._batch = game.new_batch(games, seed, auto_reset=False)
        self._playing = np.ones(games, np.bool_)
        self._unasked = np.ones(self._batch.to_act.size, np.bool_)
        self._steps = 0

        self._seated = seated_members(league, games, np.random.default_rng(seed))
        rows = np.arange(games)
        self._seated[rows, (rows + seed % game.num_players) % game.num_players] = _LEARNER
        is_the_learner = np.array([*(member.spec is None for member in self._members), True])
        self._learns = learns = is_the_learner[self._seated]
        self._learners = np.flatnonzero(learns)
        self._rivals = [
            _Seated(self._player(member.spec, "opponent"), its_rows, seat)
            for number, member in enumerate(self._members)
            for seat in seats
            if member.spec and len(its_rows := np.flatnonzero(self._seated[:, seat] == number))
        ]
        self._teachers = [
            _Seated(self._player(teacher, "teacher"), np.flatnonzero(learns[:, seat]), seat)
            for seat in seats
            if teacher and learns[:, seat].any()
        ]
        for number, seated in enumerate(self._rivals + self._teachers):
            seated.player.reseed(derive_seed(seed, Purpose.AGENT, number))

    @property
    def finished(self) -> bool:
        return not self._playing.any()

    def pending_decisions(self, skip_forced: bool, global_states: bool) -> Decisions:
        batch, game = self._batch, self._game
        masks = raw.padded_masks(batch).reshape(batch.to_act.size, -1)
        words = raw.packed_masks(batch).reshape(batch.to_act.size, -1)
        self._forced = sole_actions(words, self._learners)
        is_asked = self._forced < 0 if skip_forced else self._forced != game.wait_action
        asked = self._learners[is_asked]
        starts, self._unasked[asked] = self._unasked[asked], False
        return Decisions(
            game,
            batch.observations.reshape(len(masks), -1).take(asked, axis=0),
            masks.take(asked, axis=0)[:, : game.num_actions],
            asked,
            starts,
            batch.global_states()[asked // game.num_players] if global_states else None,
            functools.partial(self._view_at, self._steps),
        )

    def teacher_actions(self, asked: Ints) -> Ints:
        is_asked = np.zeros(self._learns.shape, np.bool_)
        is_asked.put(asked, True)
        return self._moves_of(self._teachers, is_asked).take(asked)

    def step(self, asked: Ints, chosen: Ints) -> Floats:
        """Play the learner's choices and everyone else's moves, and return each seat's reward."""
        actions = self._moves_of(self._rivals, self._playing[:, None] & ~self._learns)
        actions.put(self._learners, self._forced)
        actions.put(asked, chosen)
        try:
            rewards, done = self._batch.step(actions, self._playing)
        except ValueError as illegal:  # The opponents' moves have been checked.
            raise AgentError(
                f"{self._game.name}: the policy answered wrongly in step {self._steps + 1}, "
                f"{illegal}"
            ) from None
        self._playing = ~done
        self._steps += 1
        return rewards.ravel()

    @property
    def final(self) -> Final:
        return self._batch.final

    def line_ups(self) -> NDArray[np.str_]:
        names = np.array([*(member.name for member in self._members), SELF])
        line_ups: NDArray[np.str_] = names[self._seated]
        return line_ups

    def held_out(self) -> list[str]:
        met = (self._members[number] for number in np.unique(self._seated) if number != _LEARNER)
        return sorted({name for member in met for name in member.held_out})

    def mean_return(self) -> float:
        return float(self.final.returns[self._learns].mean())

    def centred_scores(self) -> Floats:
        """Each final score less its game's mean, in which the luck that all seats share cancels."""
        game, setup = self._game, raw.setups(self._game)[0]
        scores = np.array([game.scores_of(each, setup) for each in raw.tables(self._batch)], float)
        centred: Floats = scores - scores.mean(axis=1, keepdims=True)
        return centred.ravel()

    def record_results(self) -> None:
        shares = self.final.win_shares
        for number, member in enumerate(self._members):
            if member.spec and (its := self._seated == number).any():
                met = its.any(axis=1, keepdims=True) & self._learns
                member.record(float(shares[its].mean()), float(shares[met].mean()))

    def _view_at(self, step: int, seat: int, rows: Ints) -> View:
        if step != self._steps:
            raise ValueError("these decisions have been played: take a view while they are asked")
        return raw.view_of_rows(self._batch, seat, rows)

    def _player(self, spec: AgentSpec, role: str) -> Player:
        game = self._game
        return Player(spec.own_agent(game), f"the {role} {spec.label}", f"training on {game.name}")

    def _moves_of(self, agents: list[_Seated], where: Bools) -> Ints:
        actions = np.full(where.shape, self._game.wait_action)
        for each in agents:
            view = raw.view_of_rows(self._batch, each.seat, each.rows)
            actions[each.rows, each.seat] = each.player.act(view, where[each.rows, each.seat])
        return actions
