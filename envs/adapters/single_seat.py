"""A batch as one learner meets it, with agents in the other seats.

The Gymnasium environments and the Stable-Baselines3 one are thin layers over this.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Ints, Words
from runnerup.envs.adapters.line_ups import LineUp
from runnerup.envs.adapters.referee import Referee
from runnerup.envs.adapters.seeding import Seeding
from runnerup.envs.adapters.spectator import Spectator
from runnerup.envs.core import raw
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.game import Game
from runnerup.envs.kernels.streams import Purpose, derive_from_each, derive_seed


class SingleSeat:
    """Each row stands at a turn of the learner's, or at the end of its game.

    Args:
        opponents: for each of the other seats, lowest first, what makes its agent.
        names: what records and pictures call those agents.
        seat: the learner's; None draws one for each game, from that game's seed.
        skip_forced: play the learner's move for it where only one is legal. Its first move in
            a game is never skipped, so that every episode has a step.
    """

    def __init__(
        self,
        game: Game,
        opponents: Sequence[Callable[[], Agent]],
        *,
        names: Sequence[str],
        spectator: Spectator,
        seat: int | None = None,
        illegal: str = "substitute",
        skip_forced: bool = False,
    ) -> None:
        self.game = game
        self.spectator = spectator
        self._fixed_seat = None if seat is None else raw.checked_seat(game, seat)
        self._referee = Referee(illegal)
        self._skip_forced = checks.flag("skip_forced", skip_forced)
        self._line_ups = [LineUp(opponents, names, self._fixed_seat)]
        self._line_ups[0].rivals()  # A bad name should fail now.
        self._batch: Batch | None = None
        self._between_turns = False

    @property
    def started(self) -> bool:
        return self._batch is not None

    @property
    def batch(self) -> Batch:
        if self._batch is None:
            raise ValueError("there is no game yet: call reset() first")
        return self._batch

    def observations(self) -> Floats:
        return self.batch.observations[self._rows, self.seats]

    def masks(self) -> Bools:
        return self.batch.masks[self._rows, self.seats]

    def start(self, seeds: Words | Sequence[int], is_given: bool) -> None:
        """Deal one game for each seed, the user's or not. They also seed the opponents."""
        self._seeding = Seeding(is_given)
        self._batch = batch = self.game.new_batch(seeds=seeds, auto_reset=False)
        self._rows = np.arange(len(batch))
        self._unpaid = np.zeros(len(batch))
        self.seats: Ints = np.zeros(len(batch), np.int64)
        self._seed_opponents(salt=0)
        self._sit_down(np.ones(len(batch), np.bool_))

    def start_next(self, where: Bools | None = None) -> None:
        """Go on to the next game, in all rows or in some."""
        where = np.ones(len(self.batch), np.bool_) if where is None else where
        if where.any():
            salt = self._seeding.salt()
            raw.tables(self.batch)["seed"][where] ^= np.uint64(salt)
            self.batch.reset(where)
            # A copy's opponents part from the original's too, once that changes no game under way.
            if salt != self._opponents_salt and where.all():
                self._seed_opponents(salt)
            self._sit_down(where)

    def swap_opponents(
        self, opponents: Sequence[Callable[[], Agent]], names: Sequence[str], where: Bools
    ) -> None:
        """From the next game on, in those rows. Games in progress keep theirs."""
        for line_up in self._line_ups:
            line_up.booked = line_up.booked & ~where
        self._line_ups.append(LineUp(opponents, names, self._fixed_seat, where))

    def step(self, actions: ArrayLike) -> tuple[Floats, Bools, Bools]:
        """The rewards, where the game is over, and where an action was substituted.

        A row whose game was over already ignores its action.
        """
        if self._between_turns:
            raise ValueError("an opponent failed in the middle of a step: call reset() first")
        batch, live = self.batch, ~self.batch.done
        chosen = checks.integer_array("actions", actions, (len(batch),))
        inside = (chosen >= 0) & (chosen < self.game.num_actions)
        substituted = live & ~(inside & batch.masks[self._rows, self.seats, chosen * inside])
        for row in np.flatnonzero(substituted).tolist():
            state, seat = batch.state(row), int(self.seats[row])
            action = raw.checked_action(state, seat, np.asarray(actions)[row])
            chosen[row] = self._referee.replace(state, seat, action)

        self._play(live, chosen)
        self._play_to_next_turn(live, self._skip_forced)
        rewards, self._unpaid = self._unpaid, np.zeros(len(batch))
        return rewards, batch.done, substituted

    def _seed_opponents(self, salt: int) -> None:
        self._seed, self._num_seeded, self._opponents_salt = int(self.batch.seeds[0]), 0, salt
        for line_up in self._line_ups:
            line_up.is_seeded = False

    def _sit_down(self, where: Bools) -> None:
        if self._fixed_seat is None:
            draws = derive_from_each(self.batch.seeds[where], Purpose.SEAT)
            self.seats[where] = draws % self.game.num_players
        else:
            self.seats[where] = self._fixed_seat
        self._unpaid[where] = 0
        for line_up in self._line_ups:
            line_up.seated = np.where(where, line_up.booked, line_up.seated)
            if line_up.seated.any() and not line_up.is_seeded:
                self._reseed(line_up)
            if self.spectator.is_on:
                self._announce(line_up, where & line_up.seated)
        self._line_ups = [each for each in self._line_ups if (each.seated | each.booked).any()]
        self._play_to_next_turn(where, skip_forced=False)

    def _reseed(self, line_up: LineUp) -> None:
        for rival in line_up.rivals():
            seed = derive_seed(self._seed, Purpose.AGENT, self._num_seeded)
            line_up.player(rival, self.game).reseed(seed)
            self._num_seeded += 1
        line_up.is_seeded = True

    def _announce(self, line_up: LineUp, where: Bools) -> None:
        for row, seed in zip(self._rows[where], self.batch.seeds[where], strict=True):
            seat = int(self.seats[row])
            players = [*line_up.names[:seat], "learner", *line_up.names[seat:]]
            self.spectator.begin(int(row), seed, players, seat)

    def _play_to_next_turn(self, where: Bools, skip_forced: bool) -> None:
        self._between_turns = True
        while True:
            where = where & ~self.batch.done
            if skip_forced:
                where &= self.masks().sum(axis=1) == 1
            else:
                where &= ~self.batch.to_act[self._rows, self.seats]
            if not where.any():
                self._between_turns = False
                return
            self._play(where, self.masks().argmax(axis=1))

    def _play(self, where: Bools, learner_actions: Ints) -> None:
        batch = self.batch
        actions = np.full(batch.to_act.shape, self.game.wait_action)
        actions[self._rows, self.seats] = learner_actions
        for line_up in self._line_ups:
            rows = slice(None) if line_up.rows is None else line_up.rows
            playing, seats = (where & line_up.seated)[rows], self.seats[rows]
            for rival in line_up.rivals() if playing.any() else []:
                is_its_seat = seats < rival.seat if rival.sits_after_learner else seats > rival.seat
                if (its_rows := playing & is_its_seat).any():
                    view = raw.view_of_rows(batch, rival.seat, line_up.rows)
                    raw.pause(view, ~its_rows)
                    answer = line_up.player(rival, self.game).act(view)[its_rows]
                    actions[self._rows[rows][its_rows], rival.seat] = answer
        rewards, _ = batch.step(actions, where)
        self._unpaid += rewards[self._rows, self.seats]
        if self.spectator.is_on:
            for row in self._rows[where].tolist():
                self.spectator.note(row, actions[row].tolist())
