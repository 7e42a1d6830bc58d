"""Reach probabilities down the tree, and counterfactual values back up.

A *strategy* is one seat's probabilities [node, hand, action] for each level.
"""

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from scipy.special import factorial

from runnerup.agents.games.why_first.endings import endings_of
from runnerup.agents.games.why_first.tree import Level, Tree
from runnerup.agents.tabular import MixedPlayer
from runnerup.base.arrays import Floats
from runnerup.envs.core.player import Player

Strategy: TypeAlias = list[Floats]


def strategy_of(player: Player, tree: Tree, seat: int) -> Strategy:
    if isinstance(player, MixedPlayer):
        return _of_a_mixture(player, tree, seat)
    strategy: Strategy = []
    for level in tree.levels:
        strategy.append(np.zeros((*level.possible.shape, tree.num_actions)))
        for nodes, hands, view in tree.views(level, seat):
            strategy[-1][nodes, hands] = player.probabilities(view)[:, : tree.num_actions]
    return strategy


def _of_a_mixture(player: MixedPlayer, tree: Tree, seat: int) -> Strategy:
    """By Kuhn's theorem, each member counts in a state as much as it leads there."""
    sums = [np.zeros((*level.possible.shape, tree.num_actions)) for level in tree.levels]
    for member, share in zip(player.members, player.shares, strict=True):
        strategy = strategy_of(member, tree, seat)
        for total, own, reach in zip(
            sums, strategy, reaches_of(tree, strategy, seat), strict=False
        ):
            total += share * reach[..., None] * own
    return [each / each.sum(axis=2, keepdims=True).clip(min=np.finfo(float).tiny) for each in sums]


def reaches_of(tree: Tree, strategy: Strategy, seat: int) -> list[Floats]:
    """[node, hand] for each level, and then [node, ending]. A hand counts once for each order."""
    reaches = [_orders(tree.levels[0])[None]]
    for depth, level in enumerate(tree.levels):
        by_action = _by_hand_left(level, reaches[-1][..., None] * strategy[depth])
        if depth + 1 < len(tree.levels):
            following = tree.levels[depth + 1]
            reaches.append(by_action[following.parents, following.actions[:, seat]])
    return [*reaches, by_action.reshape(len(by_action), -1)]


def back_up(
    tree: Tree, seat: int, values: Floats, choose: Callable[[int, Floats], Floats]
) -> float:
    """The seat's expected return, from the `values` of its endings.

    `choose` gets a depth and the actions' values [node, hand, action], and gives the hands' values.
    """
    by_action = values.reshape(len(values), tree.num_actions, -1)
    for depth, level in reversed(list(enumerate(tree.levels))):
        by_hand = choose(depth, by_action[:, np.arange(tree.num_actions), level.after])
        if depth:
            by_action = np.zeros((len(level.children), tree.num_actions, by_hand.shape[1]))
            np.add.at(by_action, (level.parents, level.actions[:, seat]), by_hand)
    return float(by_hand[0] @ _orders(tree.levels[0]))


def respond(tree: Tree, strategies: Sequence[Strategy]) -> list[tuple[float, float, Strategy]]:
    """For each seat: its return, that of its best response, and that response."""
    reaches = [reaches_of(tree, each, seat)[-1] for seat, each in enumerate(strategies)]
    return [
        _respond(tree, seat, strategy, endings_of(tree).values(seat, reaches))
        for seat, strategy in enumerate(strategies)
    ]


def expected(strategy: Floats, values: Floats) -> Floats:
    means: Floats = np.einsum("nha,nha->nh", strategy, values)
    return means


def _respond(
    tree: Tree, seat: int, strategy: Strategy, values: Floats
) -> tuple[float, float, Strategy]:
    response: Strategy = []

    def best(depth: int, by_action: Floats) -> Floats:
        chosen = np.where(tree.levels[depth].legal, by_action, -1).argmax(axis=2)[..., None]
        response.insert(0, (chosen == np.arange(tree.num_actions)).astype(np.float32))
        return np.take_along_axis(by_action, chosen, axis=2)[..., 0]

    as_given = back_up(tree, seat, values, lambda depth, each: expected(strategy[depth], each))
    return as_given, back_up(tree, seat, values, best), response


def _orders(level: Level) -> Floats:
    orders: Floats = math.factorial(level.hands.shape[1]) / factorial(level.counts).prod(axis=1)
    return orders


def _by_hand_left(level: Level, by_hand: Floats) -> Floats:
    """From [node, hand, action] to [node, action, the hand that it leaves]."""
    hands, actions = np.nonzero(level.legal)
    before = np.zeros((level.legal.shape[1], level.after.max() + 1), np.int64)
    before[actions, level.after[hands, actions]] = hands
    return by_hand[:, before, np.arange(len(before))[:, None]]
