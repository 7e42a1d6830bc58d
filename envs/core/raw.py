"""The one door from the rest of the package to what games, states, batches and views keep private.

It leads to hidden cards, and to kernels that trust their arguments, so it is not for users.
"""

from collections.abc import Sequence

import numpy as np

from runnerup.base.arrays import Bools, Ints, Records
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.game import Game
from runnerup.envs.core.records import Record
from runnerup.envs.core.state import State
from runnerup.envs.core.view import View
from runnerup.envs.kernels import masks
from runnerup.envs.kernels.tables import copy_tables

# The methods themselves, so that the adapters' steps pay for no further call.
checked_seat = Game._checked_seat
checked_batch_size = Game._checked_batch_size
checked_action = State._checked_action
illegal_move = State._illegal
observe = State._observe
play_legal = State._play
checked_step = Record._checked_step
pause = View._pause
kernel_inputs = View._for_kernels


def tables(holder: State | Batch | View) -> Records:
    return holder._tables


def padded_masks(holder: State | Batch | View) -> Bools:
    """[N, P, padded A], or for a view [N, padded A]."""
    return holder._masks


def packed_masks(batch: Batch) -> Ints:
    """[N, P, W], a bit for each action."""
    return batch._packed_masks


def view_of_rows(batch: Batch, seat: int, rows: Ints | None) -> View:
    return View(batch.game, batch._tables, batch._masks, seat, rows)


def rows_of_view(view: View, rows: Ints) -> View:
    """Of one that has no paused rows."""
    for_each_seat = view._masks[:, None].repeat(view.game.num_players, axis=1)
    return View(view.game, view._tables, for_each_seat, view.seat, rows)


def setups(game: Game) -> Records:
    """An array of the game's one setup."""
    return game._setups


def states(record: Record) -> Sequence[State]:
    """Before each step, and after the last."""
    return record._states


def play_rows(game: Game, tables: Records, actions: Ints) -> None:
    """One step of each table, in place. The actions [N, P] must be legal."""
    rows, rewards = np.ones(len(tables), np.bool_), np.zeros(actions.shape)
    chosen = np.ascontiguousarray(actions, np.int64)
    game._engine.play(tables, game._setups, rows, chosen, rewards)


def state_after(state: State, actions: list[int]) -> State:
    """A new one. The actions, one for each seat, must be legal."""
    table = copy_tables(state._tables)
    play_rows(state.game, table, np.array([actions]))
    return State(state.game, table)


def masks_of_rows(game: Game, tables: Records) -> Bools:
    """[N, P, padded A]"""
    seats = len(tables), game.num_players
    padded, to_act = masks.padded_masks(seats, game.num_actions), np.zeros(seats, np.bool_)
    game._engine.fill_masks(tables, game._setups, np.ones(len(tables), np.bool_), padded, to_act)
    return padded
