"""CFR+ (Tammelin, arXiv 1407.5042): alternating updates, and a linearly weighted average."""

import numpy as np

from runnerup.agents.games.why_first.endings import endings_of
from runnerup.agents.games.why_first.passes import Strategy, back_up, reaches_of
from runnerup.agents.games.why_first.tree import Tree
from runnerup.base.arrays import Bools, Floats
from runnerup.envs.kernels.compiling import entry_point


def average_strategies(tree: Tree, iterations: int) -> list[Strategy]:
    learners = [_Learner(tree, seat) for seat in range(tree.num_seats)]
    for iteration in range(1, iterations + 1):
        for learner in learners:
            endings = [each.reaches[-1] for each in learners]
            learner.update(endings_of(tree).values(learner.seat, endings), iteration)
    return [learner.average() for learner in learners]


class _Learner:
    def __init__(self, tree: Tree, seat: int) -> None:
        self._tree, self.seat = tree, seat
        shapes = [(*level.possible.shape, tree.num_actions) for level in tree.levels]
        self._regrets, self._sums = ([np.zeros(shape) for shape in shapes] for _ in range(2))
        self._strategy = self.average()
        self.reaches = reaches_of(tree, self._strategy, seat)

    def update(self, values: Floats, weight: int) -> None:
        def choose(depth: int, by_action: Floats) -> Floats:
            by_hand = np.empty(by_action.shape[:2])
            own = self._strategy[depth], self._regrets[depth], self._sums[depth]
            weights = np.ascontiguousarray(weight * self.reaches[depth])
            legal = np.ascontiguousarray(self._tree.levels[depth].legal)
            _match_regrets(np.ascontiguousarray(by_action), legal, weights, *own, by_hand)
            return by_hand

        back_up(self._tree, self.seat, values, choose)
        self.reaches = reaches_of(self._tree, self._strategy, self.seat)

    def average(self) -> Strategy:
        """It is uniform where the seat has never been."""
        filled = [
            np.where(sums.any(axis=2, keepdims=True), sums, level.legal)
            for sums, level in zip(self._sums, self._tree.levels, strict=True)
        ]
        return [each / each.sum(axis=2, keepdims=True) for each in filled]


@entry_point
def _match_regrets(
    values: Floats,
    legal: Bools,
    weights: Floats,
    strategy: Floats,
    regrets: Floats,
    sums: Floats,
    means: Floats,
) -> None:
    """Note the strategy's mean values, add it to the average, and replace it with the next."""
    for node in range(values.shape[0]):
        for hand in range(values.shape[1]):
            chances, regret, value = strategy[node, hand], regrets[node, hand], values[node, hand]
            mean = total = num_legal = 0.0
            for action in range(len(chances)):
                mean += chances[action] * value[action]
                sums[node, hand, action] += weights[node, hand] * chances[action]
            for action in range(len(chances)):
                regret[action] = legal[hand, action] * max(regret[action] + value[action] - mean, 0)
                total += regret[action]
                num_legal += legal[hand, action]
            for action in range(len(chances)):
                chances[action] = (
                    regret[action] / total if total else legal[hand, action] / num_legal
                )
            means[node, hand] = mean
