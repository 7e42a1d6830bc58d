"""What a game declares of itself."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from runnerup.base import checks


@dataclasses.dataclass(frozen=True, kw_only=True)
class Traits:
    """The kind of game that it is, under its options. `check_game` tests it on random games.

    Attributes:
        information: "imperfect" if a seat has secrets, else "perfect". Chance that is still to
            come, and a move that is sealed until the end of its step, are no secrets.
        dynamics: "sequential" if one seat acts at a time, else "simultaneous".
        recall: "perfect" if an observation shows all that its seat has ever observed and played in
            the game, so that it is an information state, else "imperfect".
        min_return: no seat's return at the end of a game is lower.
        max_return: no seat's return at the end of a game is higher.
        return_sum: what all seats' returns add up to, or None in a general-sum game.
        max_steps: no game is longer, or None if there is no bound.
        num_dummies: players that can win but have no seat. They lower the chance level.
        random_options: options that each game draws for itself, so that a policy learns them all.
        options_for_decisions: if no seat ever has a choice, the options that would give it one.
    """

    information: Literal["perfect", "imperfect"]
    dynamics: Literal["sequential", "simultaneous"]
    recall: Literal["perfect", "imperfect"] = "imperfect"
    min_return: float
    max_return: float
    return_sum: float | None
    max_steps: int | None
    num_dummies: int = 0
    random_options: Sequence[str] = ()
    options_for_decisions: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        checks.one_of("information", self.information, ["perfect", "imperfect"])
        checks.one_of("dynamics", self.dynamics, ["sequential", "simultaneous"])
        checks.one_of("recall", self.recall, ["perfect", "imperfect"])
        lowest = checks.real("min_return", self.min_return, -math.inf, math.inf)
        checks.real("max_return", self.max_return, lowest, math.inf)
        if self.max_steps is not None:
            checks.integer("max_steps", self.max_steps, 1, 2**63 - 1)
