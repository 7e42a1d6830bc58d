"""The value of a stage's last two rounds, where nearly all of a game's histories part.

A seat's *ending* is its action in the last choice, with the kind of card that it keeps. Nodes with
the same figures and the same cards left form a *group*, and share their payoffs.
"""

import functools

import numpy as np
from scipy.special import perm

from runnerup.agents.games.why_first.tree import ROWS_AT_ONCE, Tree
from runnerup.base.arrays import Floats, Ints, Records
from runnerup.envs.kernels.compiling import entry_point
from runnerup.envs.kernels.tables import rows_of
from runnerup.envs.why_first.rules import HIGHEST_SPACE, LOWEST_SPACE


class Endings:
    def __init__(self, tree: Tree) -> None:
        self._tree, level = tree, tree.levels[-1]
        seats, kinds = tree.num_seats, tree.num_kinds
        firsts, board_of = _distinct(_boards(level.tables))
        self._boards_after, boards = self._play_last_choice(rows_of(level.tables, firsts))
        self._returns = self._play_last_cards(boards)
        decks, deck_of = np.unique(level.tables["unplayed"][:, :kinds], axis=0, return_inverse=True)

        group_of = board_of * len(decks) + deck_of.ravel()
        self._nodes = group_of.argsort(kind="stable")
        groups, starts = np.unique(group_of[self._nodes], return_index=True)
        self._groups = np.c_[*np.divmod(groups, len(decks)), starts, [*starts[1:], len(group_of)]]

        # All seats' endings, by an axis for each seat's action and for its kept card.
        shape = (tree.num_actions, kinds) * seats
        axes = np.indices(shape, np.int32, sparse=True)
        actions, kept = axes[::2], axes[1::2]
        self._turns, self._kept = (
            np.broadcast_to(np.ravel_multi_index(each, [size] * seats), shape).astype(np.int32)
            for each, size in [(actions, tree.num_actions), (kept, kinds)]
        )
        # The cards that all seats end with, as a number whose digits count each kind.
        digits = (2 * seats + 1) ** np.arange(kinds)
        spelt = sum(digits[each] for each in [*map(tree.kind_of, actions), *kept])
        codes = np.unique(spelt)
        self._cards = np.searchsorted(codes, spelt).astype(np.int32)
        self._chances = self._chances_of(decks, codes[:, None] // digits % (2 * seats + 1))

    def values(self, seat: int, reaches: list[Floats]) -> Floats:
        """From each seat's reaches [node, ending] to this seat's counterfactual values."""
        tree, size = self._tree, reaches[0].shape[1]
        # The seat's own ending becomes the last axis.
        turns, kept, cards = (
            np.moveaxis(np.asarray(each).reshape([size] * tree.num_seats), seat, -1).ravel()
            for each in (self._turns, self._kept, self._cards)
        )
        rivals = np.stack([each for other, each in enumerate(reaches) if other != seat], axis=1)
        values = np.zeros(reaches[0].shape)
        tables = self._boards_after, self._returns[seat], self._chances
        scratch = np.empty(len(turns)), np.empty(len(turns) // size)
        _value_groups(
            self._groups, self._nodes, turns, kept, cards, *tables, rivals, values, *scratch
        )
        return values

    def _play_last_choice(self, starts: Records) -> tuple[Ints, Records]:
        """The board [start, the seats' actions, Leo's card] that follows, and a table for each."""
        tree, num_turns = self._tree, len(self._tree.turn_kinds)
        codes = np.empty(len(starts) * num_turns, np.int32)
        examples: dict[int, int] = {}
        for rows in np.array_split(np.arange(len(codes)), len(codes) // ROWS_AT_ONCE + 1):
            start, turn = np.divmod(rows, num_turns)
            tables = tree.played(
                rows_of(starts, start), tree.turn_kinds[turn], tree.turn_actions[turn]
            )
            codes[rows] = _boards(tables)
            distinct, firsts = np.unique(codes[rows], return_index=True)
            examples.update(zip(distinct.tolist(), rows[firsts].tolist(), strict=True))
        known, rows = np.array(sorted(examples.items())).T
        start, turn = np.divmod(rows, num_turns)
        boards = tree.played(rows_of(starts, start), tree.turn_kinds[turn], tree.turn_actions[turn])
        after = np.searchsorted(known, codes).astype(np.int32)
        return after.reshape(len(starts), -1, tree.turn_shape[-1]), boards

    def _play_last_cards(self, boards: Records) -> Floats:
        """The returns [seat, the seats' kept cards, board]."""
        tree = self._tree
        action_with = tree.legal_with(boards, np.arange(tree.num_kinds)[:, None]).argmax(axis=1)
        returns = []
        for kept in np.ndindex(*[tree.num_kinds] * tree.num_seats):
            kinds = np.tile(kept, (len(boards), 1))
            ended = tree.played(rows_of(boards, np.arange(len(boards))), kinds, action_with[kinds])
            returns.append(ended["returns"][:, : tree.num_seats].copy())
        return np.ascontiguousarray(np.transpose(returns, (2, 0, 1)))

    def _chances_of(self, decks: Ints, cards: Ints) -> Floats:
        """[deck left, the seats' last cards, Leo's]: the chance of the deal, in one order."""
        tree = self._tree
        whole = tree.setup.deck[: tree.num_kinds].astype(np.int64)
        leo = np.eye(tree.num_kinds, dtype=np.int64) if tree.has_leo else np.zeros((1, 1), np.int64)
        dealt = (whole - decks)[:, None, None] + cards[:, None] + leo
        chances: Floats = perm(whole, dealt).prod(axis=3) / perm(whole.sum(), dealt.sum(axis=3))
        return chances


@functools.lru_cache(maxsize=1)
def endings_of(tree: Tree) -> Endings:
    return Endings(tree)


def _boards(tables: Records) -> Ints:
    """A number for each table's figures."""
    spaces = tables["figures"] - LOWEST_SPACE
    codes: Ints = spaces @ (HIGHEST_SPACE - LOWEST_SPACE + 1) ** np.arange(spaces.shape[1])
    return codes


def _distinct(codes: Ints) -> tuple[Ints, Ints]:
    _, firsts, inverse = np.unique(codes, return_index=True, return_inverse=True)
    return firsts, inverse


@entry_point
def _value_groups(
    groups: Ints,
    nodes: Ints,
    turns: Ints,
    kept: Ints,
    cards: Ints,
    boards_after: Ints,
    returns: Floats,
    chances: Floats,
    rivals: Floats,
    values: Floats,
    payoffs: Floats,
    weights: Floats,
) -> None:
    """`payoffs`, by all seats' endings, and `weights`, by the rivals', are scratch."""
    size = values.shape[1]
    for group in range(len(groups)):
        after, chance = boards_after[groups[group, 0]], chances[groups[group, 1]]
        for joint in range(len(payoffs)):
            total, turn, last, dealt = 0.0, turns[joint], kept[joint], cards[joint]
            for leo in range(after.shape[1]):
                total += chance[dealt, leo] * returns[last, after[turn, leo]]
            payoffs[joint] = total

        for node in nodes[groups[group, 2] : groups[group, 3]]:
            weights[0], count = 1.0, 1
            for rival in range(rivals.shape[1]):
                for earlier in range(count - 1, -1, -1):
                    weight = weights[earlier]
                    for ending in range(size):
                        weights[earlier * size + ending] = weight * rivals[node, rival, ending]
                count *= size
            for theirs in range(count):
                weight, row = weights[theirs], payoffs[theirs * size : (theirs + 1) * size]
                for ending in range(size if weight else 0):
                    values[node, ending] += weight * row[ending]
