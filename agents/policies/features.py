"""Policy features: what a game tells a network about its actions."""

import dataclasses
from collections.abc import Callable

from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True, kw_only=True)
class Features:
    """An observation as G groups of F features. One network maps each group to M actions' logits.

    A group may be a candidate move (M = 1), a rival, or the whole position (G = 1). The critic
    reads the first group and the groups' mean. Trained weights depend on the features, so never
    change ones that you have released.

    Attributes:
        describe: `(game, observations)` takes [N, D], and returns the actions [N, G, M] and the
            float32 features [N, G, F]. No action is listed twice, and -1 stands for none. A group
            with no action has features of 0. Each row must list a legal action.
        size: F.
        actions_per_group: M.
    """

    describe: Callable[[Game, Floats], tuple[Ints, Floats]]
    size: int
    actions_per_group: int = 1


def described(features: Features, game: Game, observations: Floats) -> tuple[Ints, Floats]:
    actions, values = features.describe(game, observations)
    groups = len(observations), *actions.shape[1:2]
    wanted = (*groups, features.actions_per_group), (*groups, features.size), "i", "float32"
    if (actions.shape, values.shape, actions.dtype.kind, values.dtype.name) != wanted:
        raise ValueError(
            f"the features of {game.name} must be integers [N, G, M] and float32 [N, G, F], "
            f"not {actions.dtype} {actions.shape} and {values.dtype} {values.shape}"
        )
    return actions, values
