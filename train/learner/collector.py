"""The games of one rollout, with the learner in some seats and its opponents in the others.

Arrays here are flat over *trajectories*: number `row * num_players + seat` is one seat of one game.
"""

import dataclasses

import numpy as np

from runnerup.agents.naming.catalogue import AgentSource, name_of, own_agent
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.base.faults import AgentError
from runnerup.envs.core import raw
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import Player
from runnerup.envs.kernels.masks import sole_actions
from runnerup.envs.kernels.streams import Purpose, derive_seed
from runnerup.train.learner.league import Member


@dataclasses.dataclass(frozen=True)
class Decisions:
    """What `collect` asks a policy about in one step: n seats, each with its own view of a game.

    Attributes:
        observations: [n, D] float32, each seat's observation.
        masks: [n, A] bool, the action masks.
        trajectories: [n], each seat's number in the rollout, `game * num_players + seat`. Keep a
            recurrent state by it.
        episode_starts: [n], where this is the seat's first decision.
        global_states: [n, S], if they were asked for. They hold all secrets: for critics only.
    """

    observations: Floats
    masks: Bools
    trajectories: Ints
    episode_starts: Bools
    global_states: Floats | None


@dataclasses.dataclass
class _Seated:
    """An agent in one seat of some rows, which stay its own for the whole rollout."""

    player: Player
    rows: Ints
    seat: int


class Collector:
    def __init__(
        self,
        game: Game,
        opponents: list[tuple[Member, int]],
        seed: int,
        teacher: AgentSource | None,
    ) -> None:
        counts, seats = [count for _, count in opponents], range(game.num_players)
        self._game = game
        self._batch = game.new_batch(sum(counts), seed, auto_reset=False)
        self._playing = np.ones(sum(counts), np.bool_)
        self._unasked = np.ones(self._batch.to_act.size, np.bool_)
        all_rows = np.arange(sum(counts))
        members, their_rows = [member for member, _ in opponents], np.cumsum(counts)[:-1]
        self._groups = list(zip(members, np.split(all_rows, their_rows), strict=True))

        learners_seats = (all_rows + seed % game.num_players) % game.num_players
        self._learns = learns = learners_seats[:, None] == seats
        for member, rows in self._groups:
            learns[rows] |= member.source is None
        self._learners = np.flatnonzero(learns)
        self._rivals = [
            _Seated(
                self._player(member.source, f"the opponent {member.name}"),
                rows[~learns[rows, seat]],
                seat,
            )
            for member, rows in self._groups
            for seat in seats
            if member.source is not None and not learns[rows, seat].all()
        ]
        self._teachers = [
            _Seated(
                self._player(teacher, f"the teacher {name_of(teacher)}"),
                np.flatnonzero(learns[:, seat]),
                seat,
            )
            for seat in seats
            if teacher is not None and learns[:, seat].any()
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
            batch.observations.reshape(len(masks), -1).take(asked, axis=0),
            masks.take(asked, axis=0)[:, : game.num_actions],
            asked,
            starts,
            batch.global_states()[asked // game.num_players] if global_states else None,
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
            step = raw.tables(self._batch)["steps"].max() + 1
            raise AgentError(
                f"{self._game.name}: the policy answered wrongly in step {step}, {illegal}"
            ) from None
        self._playing = ~done
        return rewards.ravel()

    def mean_return(self) -> float:
        return float(self._batch.final.returns[self._learns].mean())

    def centred_scores(self) -> Floats:
        """Each final score less its game's mean, in which the luck that all seats share cancels."""
        game, setup = self._game, raw.setups(self._game)[0]
        scores = np.array([game.scores_of(each, setup) for each in raw.tables(self._batch)], float)
        centred: Floats = scores - scores.mean(axis=1, keepdims=True)
        return centred.ravel()

    def record_results(self) -> None:
        for member, rows in self._groups:
            shares, learns = self._batch.final.win_shares[rows], self._learns[rows]
            if not learns.all():
                member.record(float(shares[~learns].mean()), float(shares[learns].mean()))

    def _player(self, source: AgentSource, name: str) -> Player:
        return Player(own_agent(source, self._game), name, f"training on {self._game.name}")

    def _moves_of(self, agents: list[_Seated], where: Bools) -> Ints:
        actions = np.full(where.shape, self._game.wait_action)
        for each in agents:
            view = raw.view_of_rows(self._batch, each.seat, each.rows)
            actions[each.rows, each.seat] = each.player.act(view, where[each.rows, each.seat])
        return actions
