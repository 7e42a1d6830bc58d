"""A game as OpenSpiel plays it: one seat at a time, with a step's earlier moves held in secret."""

import dataclasses
import random
from typing import Any, Self

from runnerup.envs.core.recall import BEFORE_THE_GAME, next_key
from runnerup.envs.core.state import State


@dataclasses.dataclass(frozen=True)
class Moment:
    """It never changes, nor does its state, so OpenSpiel's many clones share it."""

    state: State
    keys: tuple[str, ...]  # Each seat's information state as this step began.
    held: tuple[int, ...] = ()  # The moves of the first seats that must act.

    @classmethod
    def opening(cls, state: State) -> Self:
        return cls(state, _keys(state, [BEFORE_THE_GAME] * state.game.num_players))

    @classmethod
    def determinized(cls, state: State, seat: int, key: str, move: int | None, seed: int) -> Self:
        """In a determinization for `seat`, at its turn, or once it has chosen `move`.

        The rivals' pasts in that game are unknown, so their keys go on from the seat's own.
        """
        keys = list(_keys(state, [(key, -1)] * state.game.num_players))
        keys[seat] = key
        earlier = [other for other in state.to_act if other < seat] * (seat in state.to_act)
        choose = random.Random(seed).choice
        held = [choose(state.legal_actions(other)) for other in earlier]
        return cls(state, tuple(keys), (*held, *([] if move is None else [move])))

    @property
    def to_move(self) -> int:
        return self.state.to_act[len(self.held)]

    def move_of(self, seat: int) -> int | None:
        return dict(zip(self.state.to_act, self.held, strict=False)).get(seat)

    def after(self, action: int) -> Self:
        state, held = self.state, (*self.held, action)
        if action not in state.legal_actions(self.to_move):
            raise ValueError(f"action {action} is illegal for seat {self.to_move}")
        if len(held) < len(state.to_act):
            return dataclasses.replace(self, held=held)
        moves, state = dict(zip(state.to_act, held, strict=True)), state.copy()
        state.step(moves)
        pasts = [
            (key, moves.get(seat, state.game.wait_action)) for seat, key in enumerate(self.keys)
        ]
        return type(self)(state, _keys(state, pasts))

    def resampled(self, seat: int, seed: int) -> Self:
        state, move = self.state.resample(seat, seed), self.move_of(seat)
        if move is not None and state.to_act[-1] == seat:  # A rival must still be to move.
            return self.resampled(seat, seed + 1)
        return self.determinized(state, seat, self.keys[seat], move, seed)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def _keys(state: State, pasts: list[tuple[str, int]]) -> tuple[str, ...]:
    return tuple(
        next_key(state.game, seat, *past, state.observe(seat)) for seat, past in enumerate(pasts)
    )
