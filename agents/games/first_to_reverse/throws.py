"""The sums that each seat's dice can show, and their chances."""

import math

import numpy as np

from runnerup.envs.first_to_reverse.rules import (
    DICE,
    SEATS,
)

# A *throw* is a seat and a sum of its dice. They are numbered seat by seat, lowest sum first.
THROWS = [
    (seat, roll) for seat, dice in enumerate(DICE) for roll in range(len(dice), sum(dice) + 1)
]
FIRST_THROW = np.searchsorted([seat for seat, _ in THROWS], range(SEATS + 1))
ROLLS = np.array([roll for _, roll in THROWS])
CHANCES = np.array(
    [
        sum(sum(faces) + len(faces) == roll for faces in np.ndindex(DICE[seat]))
        / math.prod(DICE[seat])
        for seat, roll in THROWS
    ]
)
