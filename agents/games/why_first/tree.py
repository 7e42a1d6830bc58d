"""A game of one stage as a tree of public nodes, by private hand. The game's engine plays it out.

A *level* is a round in which there is a choice. A *node* is one way that the rounds before it can
have gone. A *turn* is what all figures play in one round: an action of each seat, and Leo's card.
"""

import dataclasses
import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from runnerup.base.arrays import Bools, Ints, Records
from runnerup.envs.core import raw
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View, determinize
from runnerup.envs.kernels.tables import rows_of

MOST_HISTORIES, MOST_ENTRIES = 5_000_000_000, 45_000_000
ROWS_AT_ONCE = 2**14


@dataclasses.dataclass(frozen=True)
class Level:
    tables: Records  # [node]
    parents: Ints  # [node]
    actions: Ints  # [node, seat]: those that led here.
    children: Ints  # [parent, turn]: the node, or -1 if the deck has too few of its cards.
    hands: Ints  # [hand, slot]: kinds, lowest first.
    counts: Ints  # [hand, kind]
    legal: Bools  # [hand, action]
    possible: Bools  # [node, hand]
    after: Ints  # [hand, action]: the hand that is left, on the next level; 0 if it is illegal.


class Tree:
    def __init__(self, game: Game) -> None:
        self.game, self.setup = game, raw.setups(game)[0]
        self.num_seats, self.num_actions = game.num_players, game.wait_action
        self.num_kinds, self.num_figures = int(self.setup.num_kinds), int(self.setup.num_figures)
        self.has_leo = self.num_figures > self.num_seats
        self.turn_shape = (*[self.num_actions] * self.num_seats, self.num_kinds**self.has_leo)
        self.histories = self._check_size()

        turns = np.indices(self.turn_shape).reshape(len(self.turn_shape), -1).T
        self.turn_actions = turns[:, :-1]
        self.turn_kinds = np.c_[self.kind_of(self.turn_actions), turns[:, -1]][
            :, : self.num_figures
        ]
        root = raw.tables(game.new_state(0))
        self.levels = [
            self._level(root, np.zeros((1, 1), np.int64), np.zeros(1, np.int64), turns[:1])
        ]
        while self.levels[-1].hands.shape[1] > 2:
            self.levels.append(self._next_level(self.levels[-1]))

    def kind_of(self, actions: Ints) -> Ints:
        return actions // self.num_figures

    def played(self, tables: Records, kinds: Ints, actions: Ints) -> Records:
        """The tables after a round in which the figures turn out to hold and play those cards."""
        tables["hands"][:, : kinds.shape[1], tables["rounds_played"][0]] = kinds
        raw.play_rows(self.game, tables, actions)
        return tables

    def views(self, level: Level, seat: int) -> Iterator[tuple[Ints, Ints, View]]:
        """All of a seat's information states, some at a time: their nodes, hands and view."""
        all_nodes, all_hands = np.nonzero(level.possible)
        for first in range(0, len(all_nodes), ROWS_AT_ONCE):
            nodes, hands = (each[first : first + ROWS_AT_ONCE] for each in (all_nodes, all_hands))
            tables = self._holding(rows_of(level.tables, nodes), seat, level.hands[hands])
            dealt = determinize(self.game, tables, seat, 1, first)
            yield nodes, hands, View(self.game, dealt, raw.masks_of_rows(self.game, dealt), seat)

    def legal_with(self, table: Records, hands: Ints) -> Bools:
        tables = self._holding(rows_of(table, np.zeros(len(hands), np.int64)), 0, hands)
        return raw.masks_of_rows(self.game, tables)[:, 0, : self.num_actions]

    def _holding(self, tables: Records, seat: int, hands: Ints) -> Records:
        tables["hands"][:, seat, tables["rounds_played"][0] : self.setup.num_rounds] = hands
        return tables

    def _next_level(self, level: Level) -> Level:
        used = counted(self.turn_kinds, self.num_kinds)
        fits = (used <= level.tables["unplayed"][:, None, : self.num_kinds]).all(axis=2)
        parents, turns = np.nonzero(fits)
        actions = self.turn_actions[turns]
        tables = self.played(rows_of(level.tables, parents), self.turn_kinds[turns], actions)
        children = np.where(fits, fits.cumsum().reshape(fits.shape) - 1, -1)
        return self._level(tables, children, parents, actions)

    def _level(self, tables: Records, children: Ints, parents: Ints, actions: Ints) -> Level:
        size = int(self.setup.num_rounds - tables["rounds_played"][0])
        hands, smaller = (self._hands_of(each) for each in (size, size - 1))
        counts, legal = (
            counted(np.array(hands), self.num_kinds),
            self.legal_with(tables, np.array(hands)),
        )
        after = np.zeros(legal.shape, np.int64)
        for hand, action in np.argwhere(legal):
            left = list(hands[hand])
            left.remove(self.kind_of(action))
            after[hand, action] = smaller.index(tuple(left))
        possible: Any = (counts <= tables["unplayed"][:, None, : self.num_kinds]).all(axis=2)
        return Level(
            tables, parents, actions, children, np.array(hands), counts, legal, possible, after
        )

    def _hands_of(self, size: int) -> list[tuple[int, ...]]:
        return list(itertools.combinations_with_replacement(range(self.num_kinds), size))

    def _check_size(self) -> int:
        """It counts as if no kind of card ever ran out, since the arrays are dense."""
        if self.setup.num_stages > 1:
            raise DeclinedError(
                f"{self.game.name} is solved for one stage only, and not {self.setup.num_stages}: "
                "try the option preset=tiny2 or preset=small2"
            )
        nodes = math.prod(self.turn_shape) ** (int(self.setup.num_rounds) - 2)
        endings = (self.num_actions * self.num_kinds) ** self.num_seats
        histories: int = nodes * endings * self.turn_shape[-1]
        policy = nodes * math.comb(self.num_kinds + 1, 2) * self.num_actions
        entries = self.num_seats * max(policy, endings)
        if histories > MOST_HISTORIES or entries > MOST_ENTRIES:
            raise DeclinedError(
                f"these options need up to {histories:,} terminal histories and {entries:,} table "
                f"entries, but the solver's limit is {MOST_HISTORIES:,} and {MOST_ENTRIES:,}: "
                "use a smaller hand_size, or fewer players or card values"
            )
        return histories


@functools.lru_cache(maxsize=1)
def tree_of(game: Game) -> Tree:
    return Tree(game)


def counted(kinds: Ints, num_kinds: int) -> Ints:
    """From [..., card] to [..., kind]."""
    counts: Ints = (kinds[..., None] == np.arange(num_kinds)).sum(axis=-2, dtype=np.int16)
    return counts
