"""The games of one rollout, with the learner in some seats and its opponents in the others.

Arrays here are flat over *places*: place `row * num_players + seat` is one seat of one game.
"""

import dataclasses

import numpy as np

from runnerup.agents.catalogue import agent_from
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.core.agent import Agent, ask, reseed
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View
from runnerup.envs.kernels.masks import sole_actions
from runnerup.envs.kernels.streams import Purpose, derive_seed
from runnerup.train.config import SELF
from runnerup.train.learner.league import Member


@dataclasses.dataclass
class _Player:
    """An agent in one seat of some rows, which stay its own for the whole rollout."""

    agent: Agent
    rows: Ints
    seat: int


class Arena:
    def __init__(
        self, game: Game, opponents: list[tuple[Member, int]], seed: int, teacher: str | None
    ) -> None:
        counts, seats = [count for _, count in opponents], range(game.num_players)
        self._game = game
        self._batch = game.new_batch(sum(counts), seed, auto_reset=False)
        self._playing = np.ones(sum(counts), np.bool_)
        all_rows = np.arange(sum(counts))
        members, their_rows = [member for member, _ in opponents], np.cumsum(counts)[:-1]
        self._groups = list(zip(members, np.split(all_rows, their_rows), strict=True))

        learners_seats = (all_rows + seed % game.num_players) % game.num_players
        self._learns = learns = learners_seats[:, None] == seats
        for member, rows in self._groups:
            learns[rows] |= member.name == SELF
        self._learners_places = np.flatnonzero(learns)
        self._rivals = [
            _Player(member.new_agent(game), rows[~learns[rows, seat]], seat)
            for member, rows in self._groups
            for seat in seats
            if not learns[rows, seat].all()
        ]
        self._teachers = [
            _Player(agent_from(teacher, game), np.flatnonzero(learns[:, seat]), seat)
            for seat in seats
            if teacher and learns[:, seat].any()
        ]
        for number, player in enumerate(self._rivals + self._teachers):
            reseed(player.agent, derive_seed(seed, Purpose.AGENT, number))

    @property
    def finished(self) -> bool:
        return not self._playing.any()

    def questions(self) -> tuple[Ints, Floats, Bools]:
        """The learner's places that have a choice, with their observations and masks."""
        batch, game = self._batch, self._game
        masks = batch._masks.reshape(batch.to_act.size, -1)
        self._forced = sole_actions(masks, self._learners_places)
        asked = self._learners_places[self._forced < 0]
        observations = batch.observations.reshape(len(masks), -1).take(asked, axis=0)
        return asked, observations, masks.take(asked, axis=0)[:, : game.num_actions]

    def lessons(self, asked: Ints) -> Ints:
        """What the teacher would play in those places."""
        return self._moves_of(self._teachers).take(asked)

    def step(self, asked: Ints, chosen: Ints) -> Floats:
        """Play the learner's choices and everyone else's moves, and return each place's reward."""
        actions = self._moves_of(self._rivals)
        actions.put(self._learners_places, self._forced)
        actions.put(asked, chosen)
        rewards, done = self._batch.step(actions, self._playing)
        self._playing = ~done
        return rewards.ravel()

    def mean_return(self) -> float:
        return float(self._batch.final.returns[self._learns].mean())

    def leads(self) -> Floats:
        """Each final score less its table's mean, in which the luck that all share cancels."""
        scores = np.array([self._game._scores(table) for table in self._batch._tables], np.float64)
        leads: Floats = scores - scores.mean(axis=1, keepdims=True)
        return leads.ravel()

    def tell_opponents_their_results(self) -> None:
        for member, rows in self._groups:
            shares, learns = self._batch.final.win_shares[rows], self._learns[rows]
            if not learns.all():
                member.record(float(shares[~learns].mean()), float(shares[learns].mean()))

    def _moves_of(self, players: list[_Player]) -> Ints:
        batch = self._batch
        actions = np.full(batch.to_act.shape, self._game.wait_action)
        for player in players:
            view = View(self._game, batch._tables, batch._masks, player.seat, player.rows)
            actions[:, player.seat][player.rows] = ask(player.agent, view)
        return actions
