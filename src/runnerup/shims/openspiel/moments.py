"""A game as OpenSpiel plays it: one seat at a time, with a step's earlier moves held in secret."""

import random
from typing import Any, Self

from runnerup.envs.core import raw
from runnerup.envs.core.recall import BEFORE_THE_GAME, next_key
from runnerup.envs.core.state import State


class Moment:
    """It never changes, nor does its state, so OpenSpiel's many clones share it."""

    def __init__(self, state: State, keys: tuple[str, ...], held: tuple[int, ...] = ()) -> None:
        self.state = state
        self.keys = keys  # Each seat's information state as this step began, if that needs a past.
        self.held = held  # The moves of the first seats that must act.
        # None once all have chosen, or if the game is over.
        self.to_move = next(iter(state.to_act[len(held) :]), None)

    @classmethod
    def opening(cls, state: State) -> Self:
        return cls(state, _keys(state, [BEFORE_THE_GAME] * state.game.num_players))

    @classmethod
    def determinized(cls, state: State, seat: int, key: str, move: int | None, seed: int) -> Self:
        """In a determinization for `seat`, at its turn, or once it has chosen `move`.

        The rivals' pasts in that game are unknown, so their keys go on from the seat's own.
        """
        others = _keys(state, [(key, -1)] * state.game.num_players)
        keys = tuple(key if other == seat else each for other, each in enumerate(others))
        earlier = [other for other in state.to_act if other < seat and seat in state.to_act]
        choose = random.Random(seed).choice
        held = [choose(state.legal_actions(other)) for other in earlier]
        return cls(state, keys, (*held, *([] if move is None else [move])))

    def key_of(self, seat: int) -> str:
        if self.keys:
            return self.keys[seat]
        return next_key(self.state.game, seat, *BEFORE_THE_GAME, raw.observe(self.state, seat))

    def move_of(self, seat: int) -> int | None:
        return dict(zip(self.state.to_act, self.held, strict=False)).get(seat)

    def holding(self, action: int) -> Self:
        seat, state = self.to_move, self.state
        is_an_action = seat is not None and 0 <= action < state.game.num_actions
        if not (is_an_action and raw.padded_masks(state)[0, seat, action]):
            raise ValueError(f"action {action} is illegal for seat {seat}")
        return type(self)(state, self.keys, (*self.held, action))

    def played(self, chance: int | None = None) -> Self:
        """Once all have chosen. With `chance`, that decides what the step draws."""
        state, moves = self.state, [self.state.game.wait_action] * self.state.game.num_players
        for seat, move in zip(state.to_act, self.held, strict=True):
            moves[seat] = move
        if chance is not None:
            state = state.resample(0, state.seed ^ chance)
        state = raw.state_after(state, moves)
        return type(self)(state, _keys(state, [*zip(self.keys, moves, strict=False)]))

    def resampled(self, seat: int, seed: int) -> Self:
        state, move = self.state.resample(seat, seed), self.move_of(seat)
        if move is not None and state.to_act[-1] == seat and self.to_move is not None:
            return self.resampled(seat, seed + 1)  # A rival must still be to move.
        return self.determinized(state, seat, self.key_of(seat), move, seed)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def _keys(state: State, pasts: list[tuple[str, int]]) -> tuple[str, ...]:
    """With perfect recall none are kept: most nodes of a tree are never asked for theirs."""
    if state.game.traits.recall == "perfect":
        return ()
    return tuple(
        next_key(state.game, seat, *past, state.observe(seat)) for seat, past in enumerate(pasts)
    )
