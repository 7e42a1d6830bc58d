"""One game in progress."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Floats, Json, Records
from runnerup.envs.core.view import View, determinize
from runnerup.envs.kernels.masks import padded_masks
from runnerup.envs.kernels.tables import copy_tables, from_bytes, widened

if TYPE_CHECKING:
    from runnerup.envs.core.game import Game

_THE_ROW = np.ones(1, np.bool_)
_WAIT = "wait"


class State:
    """The full state of one game, hidden cards included. Agents get a `view` of it."""

    def __init__(self, game: Game, tables: Records) -> None:
        self.game = game
        self._tables = tables
        self._masks = padded_masks((1, game.num_players), game.num_actions)
        self._acting = np.zeros((1, game.num_players), np.bool_)
        self._refresh()

    @property
    def to_act(self) -> list[int]:
        """The seats that must act, ascending; none once the game is over."""
        return list(self._to_act)

    @property
    def done(self) -> bool:
        """Whether the game is over."""
        return not self._to_act

    @property
    def seed(self) -> int:
        """The seed of the game. It decides all chance, so keep it from agents."""
        return int(self._tables["seed"][0])

    @property
    def returns(self) -> list[float]:
        """Each seat's return so far: the sum of its rewards."""
        returns: list[float] = self._tables["returns"][0, : self.game.num_players].tolist()
        return returns

    @property
    def winners(self) -> list[int]:
        """The winning seats, ascending; none until the game is over."""
        return np.flatnonzero(self._tables["win_shares"][0]).tolist()

    @property
    def scores(self) -> list[float]:
        """Each seat's running score, in the game's own terms. It is not a reward."""
        return self.game.scores_of(self._tables[0], self.game._setup)

    def legal_actions(self, seat: int) -> list[int]:
        """The seat's legal actions, ascending. An idle seat has only `game.wait_action`."""
        return cast(list[int], self._masks[0, self.game._checked_seat(seat)].nonzero()[0].tolist())

    def action_name(self, seat: int, action: int) -> str:
        """The action's name, such as `+3 on 1`, whether or not it is legal."""
        seat = self.game._checked_seat(seat)
        action = checks.integer("action", action, 0, self.game.num_actions - 1)
        if action == self.game.wait_action:
            return _WAIT
        return self.game.move_name(self._tables[0], self.game._setup, seat, action)

    def action_from_name(self, seat: int, name: str) -> int:
        """The legal action of that name, whatever its letter case and spacing."""
        legal = {self.action_name(seat, action): action for action in self.legal_actions(seat)}
        if isinstance(name, str):
            wanted = name.lower().split()
            for legal_name, action in legal.items():
                if legal_name.lower().split() == wanted:
                    return action
        hint = checks.suggestion(name, legal)
        raise ValueError(
            f"{checks.shown(name)} is not a legal move for seat {seat}, "
            f"which has {checks.shown(list(legal))}{hint and ': '}{hint}"
        )

    def observe(self, seat: int) -> Floats:
        """[D] float32, the seat's observation, as `game.observation_layout` describes it."""
        return self._observe(self.game._checked_seat(seat))

    def global_state(self) -> Floats:
        """[S] float32, as in `game.state_layout`. It holds all secrets, for a critic."""
        state: Floats = self.game._global_states(self._tables)[0]
        return state

    def view(self, seat: int) -> View:
        """What an agent in `seat` gets: a view with one row."""
        return View(self.game, self._tables, self._masks, self.game._checked_seat(seat))

    def step(self, actions: Mapping[int, int]) -> list[float]:
        """Play one action for each seat in `to_act`, and return every seat's reward."""
        if self.done:
            raise ValueError("the game is over, so it takes no more actions")
        if not isinstance(actions, Mapping):
            raise ValueError(f"actions must map seats to actions, not {checks.shown(actions)}")
        chosen = [self.game.wait_action] * self.game.num_players
        for seat, action in actions.items():
            seat = self.game._checked_seat(seat)
            chosen[seat] = self._checked_action(seat, action)
            if not self._masks[0, seat, chosen[seat]]:
                raise self._illegal(seat, chosen[seat])
        for seat in self._to_act:
            if chosen[seat] == self.game.wait_action:
                raise ValueError(f"seat {seat} must act, but has no action")
        return self._play(chosen)

    def position(self) -> Json:
        """The game as JSON that `game.state_from` reads. It holds no random state."""
        return self.game.position_of(self._tables[0], self.game._setup)

    def result(self) -> Json:
        """The winners, the returns and the game's own figures, as they stand, as JSON."""
        own = self.game.result_of(self._tables[0], self.game._setup)
        return {"winners": self.winners, "returns": self.returns, **own}

    def copy(self) -> State:
        """An independent state with the same future."""
        return State(self.game, copy_tables(self._tables))

    def resample(self, seat: int, seed: int) -> State:
        """A determinization: a state in which all that `seat` doesn't know is sampled anew."""
        seat = self.game._checked_seat(seat)
        return State(self.game, determinize(self.game, self._tables, seat, 1, seed))

    __copy__ = copy

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.game, self._tables.tobytes())

    def __repr__(self) -> str:
        return f"<State of {self.game.name}: {self.position()}>"

    def _observe(self, seat: int) -> Floats:
        game = self.game
        out = np.empty(game.observation_size, np.float32)
        game._engine.fill_observations(self._tables, game._setups, _THE_ROW, seat, out[None, None])
        return out

    def _checked_action(self, seat: int, action: object) -> int:
        """`action` as a number in the action space, legal or not."""
        return checks.integer(f"seat {seat}'s action", action, 0, self.game.num_actions - 1)

    def _illegal(self, seat: int, action: int) -> ValueError:
        move = f"action {action} ({self.action_name(seat, action)})"
        if seat not in self._to_act:
            return ValueError(f"{move} is illegal for seat {seat}, which can only wait")
        legal = checks.shown(self.legal_actions(seat))
        return ValueError(f"{move} is illegal for seat {seat}, whose legal actions are {legal}")

    def _play(self, actions: list[int]) -> list[float]:
        """Play actions that are known to be legal."""
        game = self.game
        rewards = np.zeros((1, game.num_players))
        chosen = np.array([actions], np.int64)
        game._engine.play(self._tables, game._setups, _THE_ROW, chosen, rewards)
        self._refresh()
        paid: list[float] = rewards.tolist()[0]
        return paid

    def _refresh(self) -> None:
        game = self.game
        game._engine.fill_masks(self._tables, game._setups, _THE_ROW, self._masks, self._acting)
        self._to_act = [seat for seat, acts in enumerate(self._acting.tolist()[0]) if acts]


def _restore(game: Game, table: bytes) -> State:
    dtype = game._engine.table_dtype
    return State(game, from_bytes(widened(np.frombuffer(table, np.uint8)[None], dtype), dtype))
