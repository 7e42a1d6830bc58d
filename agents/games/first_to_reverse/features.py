"""The features `outcomes`: where each move leaves the race. For `reroll`, the mean over the dice.

Pawns count from one's own. Distances are in turns, at each pawn's mean roll. The solver has no part
in them. Trained weights depend on these numbers and their order.
"""

import math
from typing import Annotated

import numpy as np

from runnerup.agents.games.first_to_reverse.throws import CHANCES, FIRST_THROW, ROLLS
from runnerup.agents.policies.features import Features
from runnerup.agents.policies.soft import chance_ahead, soft_sign
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.first_to_reverse.observe import (
    PLACES,
    RETURNING,
    ROLL,
    ROLL_SCALE,
    SEAT,
    SPACE_SCALE,
    SPACES,
)
from runnerup.envs.first_to_reverse.rules import (
    DICE,
    HOME,
    MOVE,
    REROLL,
    SEATS,
    Setup,
    heads_home,
    is_blocked,
    landing,
)
from runnerup.envs.kernels.basics import seat_after
from runnerup.envs.kernels.compiling import fast_kernel

SPEEDS = np.array([(sum(dice) + len(dice)) / 2 for dice in DICE])
RIVALS, RIVAL, OWN_OUTCOME, RIVALS_OUTCOME = SEATS - 1, 4, 8, 4
OUTCOME = SEATS + 2 + RIVALS * RIVAL


class Notes:
    returning: Annotated[int, "i8"]
    seats: Annotated[Ints, "i8", SEATS]
    spaces: Annotated[Ints, "i8", SEATS]
    rivals_turn_in: Annotated[float, "f8"]  # Until the first of them turns around.


@fast_kernel
def describe(notes: Notes, setup: Setup, observation: Floats, actions: Ints, out: Floats) -> None:
    actions[MOVE, 0], seat = MOVE, 0
    for pawn in range(SEATS):
        if observation[PLACES + pawn]:
            return  # The game is won, and nothing that follows matters.
        seat = pawn if observation[SEAT + pawn] else seat
    notes.returning = int(observation[RETURNING])
    for pawn in range(SEATS):
        notes.seats[pawn] = seat_after(seat, pawn, SEATS)
        notes.spaces[pawn] = observation[SPACES + pawn] * SPACE_SCALE

    write_position(notes, setup, out[MOVE])
    for shared in range(OUTCOME):
        out[REROLL, shared] = out[MOVE, shared]
    actions[REROLL, 0], out[REROLL, SEATS + 1] = REROLL, 1
    add_outcome(notes, setup, int(observation[ROLL] * ROLL_SCALE), 1.0, out[MOVE, OUTCOME:])
    for throw in range(FIRST_THROW[seat], FIRST_THROW[seat + 1]):
        add_outcome(notes, setup, ROLLS[throw], CHANCES[throw], out[REROLL, OUTCOME:])


@fast_kernel
def write_position(notes: Notes, setup: Setup, out: Floats) -> None:
    out[notes.seats[0]], out[SEATS] = 1, notes.returning
    notes.rivals_turn_in = math.inf
    for pawn in range(1, SEATS):
        seat, space, at = notes.seats[pawn], notes.spaces[pawn], SEATS + 2 + (pawn - 1) * RIVAL
        goal = space if notes.returning else setup.turnarounds[seat] - space
        notes.rivals_turn_in = min(notes.rivals_turn_in, goal / SPEEDS[seat])
        out[at], out[at + 1] = space / SPEEDS[seat] / 2 - 1, 2 * soft_sign(goal / SPEEDS[seat], 2)
        for throw in range(FIRST_THROW[seat], FIRST_THROW[seat + 1]):
            out[at + 2] += 2 * CHANCES[throw] * (ROLLS[throw] >= goal)
            target = landing(space, ROLLS[throw], setup.turnarounds[seat], notes.returning)
            is_by_a_rival = target != notes.spaces[0] and is_blocked(notes.spaces, pawn, target)
            out[at + 3] += 4 * CHANCES[throw] * is_by_a_rival


@fast_kernel
def add_outcome(notes: Notes, setup: Setup, roll: int, chance: float, out: Floats) -> None:
    seat, space, returning = notes.seats[0], notes.spaces[0], notes.returning
    turnaround = setup.turnarounds[seat]
    target = landing(space, roll, turnaround, returning)
    if not is_blocked(notes.spaces, 0, target):
        space, returning = target, heads_home(space, roll, turnaround, returning)
    if returning and space == HOME:
        out[0] += 3 * chance
        return

    way_home = space / SPEEDS[seat]
    way_out = 0.0 if returning else (turnaround - space) / SPEEDS[seat]
    noise, first_home = math.sqrt(0.2 + (way_home + min(way_out, notes.rivals_turn_in)) / 4), 1.0
    for pawn in range(1, SEATS):
        rival, at = notes.seats[pawn], OWN_OUTCOME + (pawn - 1) * RIVALS_OUTCOME
        lead = notes.spaces[pawn] / SPEEDS[rival] - way_home - 0.5  # It moves first.
        first_home *= chance_ahead(lead, noise)
        out[at] += 1.5 * chance * soft_sign(lead, noise)
        out[at + 1] += 1.5 * chance * soft_sign(space - notes.spaces[pawn], 4)
        for throw in range(FIRST_THROW[rival], FIRST_THROW[rival + 1]):
            goal = landing(notes.spaces[pawn], ROLLS[throw], setup.turnarounds[rival], returning)
            blocks = chance * CHANCES[throw] * (goal == space != HOME)
            out[at + 2] += 6 * blocks
            out[at + 3] += 6 * blocks * (notes.spaces[pawn] - goal) / SPEEDS[rival]
    for throw in range(FIRST_THROW[seat], FIRST_THROW[seat + 1]):
        goal = landing(space, ROLLS[throw], turnaround, returning)
        out[1] += 2 * chance * CHANCES[throw] * (returning and goal == HOME)
        out[2] += 4 * chance * CHANCES[throw] * is_blocked(notes.spaces, 0, goal)
    out[3] += chance * (way_home - 2)
    out[4] += 2 * chance * soft_sign(way_out, 2)
    out[5] += 4 * chance * first_home
    out[6] += 2 * chance * returning
    out[7] += 2 * chance * (way_home - notes.spaces[0] / SPEEDS[seat])


OUTCOMES = Features(
    describe=describe, notes=Notes, size=OUTCOME + OWN_OUTCOME + RIVALS * RIVALS_OUTCOME, groups=2
)
