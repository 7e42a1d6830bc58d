"""Between the solver's tables and agents: playing a table, and asking an agent for one."""

import math

import numpy as np

from runnerup.agents.games.first_to_reverse.induction import cell_shapes
from runnerup.agents.games.first_to_reverse.throws import FIRST_THROW, ROLLS, THROWS
from runnerup.base.arrays import Floats, Ints, Records
from runnerup.envs.core import raw
from runnerup.envs.core.agent import certainly, check_same_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import Player
from runnerup.envs.core.view import View
from runnerup.envs.first_to_reverse import rules
from runnerup.envs.first_to_reverse.rules import HOME, MOVE, REROLL, SEATS
from runnerup.envs.kernels.compiling import entry_point
from runnerup.envs.kernels.masks import padded_masks
from runnerup.envs.kernels.tables import record_dtype

_CELLS_AT_ONCE = 2**15


class TableAgent:
    """Rerolls where its table says so, until someone is home: after that nothing is at stake."""

    has_memory = False

    def __init__(self, game: Game, rerolls: Ints) -> None:
        self._game = game
        self._layout = game.observation_layout
        self._shapes = cell_shapes(game.options["turnarounds"])
        self._rerolls = rerolls

    def act(self, view: View) -> Ints:
        check_same_game(view, self._game)
        actions: Ints = view.masks.argmax(axis=1)
        anyone_home = self._layout["places"].read(view.observations).any(axis=1)
        rows = view.masks[:, REROLL] & ~anyone_home
        seen = {
            name: self._layout[name].read(view.observations[rows]).astype(np.int64).T
            for name in ("spaces", "returning", "roll")
        }
        spaces = tuple(np.roll(seen["spaces"], view.seat, axis=0))
        # Only a composed position has a pawn beyond its turnaround: it gets the nearest cell.
        out, back = (np.ravel_multi_index(spaces, shape, mode="clip") for shape in self._shapes)
        cells = np.where(seen["returning"][0], math.prod(self._shapes[0]) + back, out)
        first = FIRST_THROW[view.seat]
        throws = first + seen["roll"][0] - ROLLS[first]
        actions[rows] = np.where(self._rerolls[cells] >> throws & 1, REROLL, MOVE)
        return actions

    def probabilities(self, view: View) -> Floats:
        return certainly(self.act(view), view)


def tabulate(game: Game, players: list[Player], chances: Floats) -> None:
    """Ask each seat's agent about every position, and write `chances[cell, throw]` of a reroll."""
    first_cell = 0
    for returning, shape in enumerate(cell_shapes(game.options["turnarounds"])):
        for start in range(0, math.prod(shape), _CELLS_AT_ONCE):
            cells = np.arange(start, min(start + _CELLS_AT_ONCE, math.prod(shape)))
            spaces = np.stack(np.unravel_index(cells, shape), axis=1)
            ordered = np.sort(spaces, axis=1)
            possible = ((np.diff(ordered, axis=1) > 0) | (ordered[:, 1:] == HOME)).all(axis=1)
            if not possible.any():
                continue
            for throw, (seat, roll) in enumerate(THROWS):
                view = _view_of(game, spaces[possible], returning, seat, roll)
                chances[first_cell + cells[possible], throw] = players[seat].probabilities(view)[
                    :, REROLL
                ]
        first_cell += math.prod(shape)


def _view_of(game: Game, spaces: Ints, returning: int, seat: int, roll: int) -> View:
    tables = np.zeros(len(spaces), record_dtype(rules.Table))
    tables["spaces"], tables["returning"] = spaces, returning
    tables["to_move"], tables["roll"] = seat, roll
    _look_ahead(tables, raw.setups(game))
    masks = padded_masks((len(tables), SEATS), game.num_actions)
    masks[:, seat, [MOVE, REROLL]] = True
    return View(game, tables, masks, seat)


@entry_point
def _look_ahead(tables: Records, setups: Records) -> None:
    for row in range(len(tables)):
        rules.look_ahead(tables[row], setups[0])
