"""Policy features: what a game tells a network about its actions."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from runnerup.agents.notes import locate_fields, prepared
from runnerup.base.arrays import Floats, Ints, Records
from runnerup.envs.core import raw
from runnerup.envs.core.game import Game
from runnerup.envs.core.layout import checked_observations
from runnerup.envs.kernels.compiling import entry_point, is_kernel
from runnerup.envs.kernels.tables import EmptyRecord


@dataclasses.dataclass(frozen=True, kw_only=True)
class Features:
    """An observation as G groups of F features. One network maps each group to M actions' logits.

    A group may be a candidate move (M = 1), a rival, or the whole position (G = 1). The critic
    reads the first group and the groups' mean. Trained weights depend on the features, so never
    change ones that you have released.

    Attributes:
        describe: a kernel `(notes, setup, observation, actions, features)`. It fills `actions`
            [G, M], which start at -1, and `features` [G, F], which start at 0. It must list a
            legal action, and none twice. The policy never plays one that is not listed.
        size: F, the number of features in a group.
        groups: G, or a function of the game that gives it.
        actions_per_group: M, the number of actions that a group scores.
        notes: the class of a record that the kernel may use as it likes. A field `<name>_at`
            starts as the index of the observation's field `<name>`, or -1 if there is none.
        any_options: the options that may differ between training and play.
    """

    describe: Callable[[Any, Any, Floats, Ints, Floats], None]
    size: int
    groups: int | Callable[[Game], int] = 1
    actions_per_group: int = 1
    notes: type = EmptyRecord
    any_options: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not is_kernel(self.describe):
            raise ValueError("a Features' describe must be a kernel: decorate it with kit.kernel")


def described(features: Features, game: Game, observations: Floats) -> tuple[Ints, Floats]:
    """From [N, D] to the actions [N, G, M] and the features [N, G, F]."""
    layout = game.observation_layout
    rows = np.require(checked_observations(layout, observations), np.float32, ["C", "W"])
    groups = features.groups(game) if callable(features.groups) else features.groups
    actions = np.full((len(rows), groups, features.actions_per_group), -1)
    values = np.zeros((len(rows), groups, features.size), np.float32)
    notes = prepared(features.notes, locate_fields, game)
    _loop(features.describe)(notes, raw.setups(game), rows, actions, values)
    return actions, values


@functools.cache
def _loop(describe: Callable[..., None]) -> Callable[..., None]:
    @entry_point
    def describe_rows(
        notes: Records, setups: Records, observations: Floats, actions: Ints, features: Floats
    ) -> None:
        for row in range(len(observations)):
            describe(notes[0], setups[0], observations[row], actions[row], features[row])

    return describe_rows
