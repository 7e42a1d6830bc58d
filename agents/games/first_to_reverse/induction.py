"""Backward induction over every position of First to Reverse.

A *cell* is the four pawns' spaces and their direction. Every move that is made leads to a cell
nearer the end, so cells are solved in turn. Only blocked moves stay within a cell, and let its
positions recur: its four movers are solved together, by repeating until nothing changes.
"""

import math

from runnerup.agents.games.first_to_reverse.throws import CHANCES, FIRST_THROW, ROLLS, THROWS
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.first_to_reverse.rules import (
    HOME,
    SEATS,
    heads_home,
    is_blocked,
    landing,
)
from runnerup.envs.kernels.compiling import entry_point, fast_kernel

FRESH_ROLL = len(THROWS)  # The row of `outcomes` after the throws'.
SETTLED = 1e-13
WORTH_A_REROLL = 1e-11  # Less than this is rounding, and the seat moves.
# A cell whose pawns can all block each other may have no pure-strategy equilibrium. Its seats
# stop changing their minds after this many passes; a best response then shows what that costs.
PASSES_WITH_CHOICE = 500


def cell_shapes(turnarounds: list[int]) -> list[tuple[int, ...]]:
    """The spaces that each pawn can be on: on the way out, and on the way back."""
    return [tuple(turnarounds), tuple(turnaround + 1 for turnaround in turnarounds)]


def count_cells(turnarounds: list[int]) -> int:
    return sum(math.prod(shape) for shape in cell_shapes(turnarounds))


@fast_kernel
def cell_of(spaces: Ints, returning: int, turnarounds: Ints) -> int:
    """Outbound cells come first. Within each direction they are in row-major order."""
    cell, num_outbound = 0, 1
    for seat in range(SEATS):
        cell = cell * (turnarounds[seat] + returning) + spaces[seat]
        num_outbound *= turnarounds[seat]
    return cell + returning * num_outbound


@entry_point
def sweep(
    turnarounds: Ints,
    choosers: Ints,
    given: Floats,
    rerolls: Ints,
    values: Floats,
    spaces: Ints,
    outcomes: Floats,
) -> None:
    """Fill `values[cell, mover, seat]`: each seat's chance to win before the mover rolls.

    The seats flagged in `choosers` do what is best for them, and write it to `rerolls[cell]`, a
    bit for each throw. The others reroll with chance `given[cell, throw]`, or as `rerolls` says
    if `given` is empty. `spaces` [seat] and `outcomes` [throw + 1, seat] are scratch.
    """
    for returning in range(1, -1, -1):
        num_cells = 1
        for seat in range(SEATS):
            num_cells *= turnarounds[seat] + returning
        for step in range(num_cells):
            rest = step if returning else num_cells - 1 - step
            for seat in range(SEATS - 1, -1, -1):
                rest, spaces[seat] = divmod(rest, turnarounds[seat] + returning)
            if is_possible(spaces):
                cell = cell_of(spaces, returning, turnarounds)
                blocked = look_up_moves(spaces, returning, turnarounds, values, outcomes)
                solve_cell(cell, blocked, choosers, given, rerolls, values[cell], outcomes)


@fast_kernel
def is_possible(spaces: Ints) -> bool:
    any_share = False
    for seat in range(SEATS):
        any_share |= is_blocked(spaces, seat, spaces[seat])
    return not any_share


@fast_kernel
def look_up_moves(
    spaces: Ints, returning: int, turnarounds: Ints, values: Floats, outcomes: Floats
) -> int:
    """Write what each throw is worth if it is moved. Returns a bit for each blocked one."""
    blocked = 0
    for mover in range(SEATS):
        space = spaces[mover]
        for throw in range(FIRST_THROW[mover], FIRST_THROW[mover + 1]):
            target = landing(space, ROLLS[throw], turnarounds[mover], returning)
            if is_blocked(spaces, mover, target):
                blocked |= 1 << throw
                continue
            spaces[mover] = target
            turned = int(heads_home(space, ROLLS[throw], turnarounds[mover], returning))
            after = values[cell_of(spaces, turned, turnarounds), (mover + 1) % SEATS]
            for seat in range(SEATS):
                outcomes[throw, seat] = seat == mover if target == HOME else after[seat]
            spaces[mover] = space
    return blocked


@fast_kernel
def solve_cell(
    cell: int,
    blocked: int,
    choosers: Ints,
    given: Floats,
    rerolls: Ints,
    values: Floats,
    outcomes: Floats,
) -> None:
    """A mover that can't be blocked depends on no other, so from there one pass back is exact."""
    first, can_recur = 0, True
    for mover in range(SEATS):
        if not blocked & throws_of(mover):
            first, can_recur = mover, False
    num_passes, change = 0, 1.0
    while num_passes == 0 or (can_recur and change > SETTLED):
        num_passes, change = num_passes + 1, 0.0
        for back in range(SEATS):
            mover = (first - back) % SEATS
            value_throws(mover, blocked, values, outcomes)
            if choosers[mover] and num_passes <= PASSES_WITH_CHOICE:
                rerolls[cell] = rerolls[cell] & ~throws_of(mover) | best_rerolls(mover, outcomes)
            for seat in range(SEATS):
                value = outcomes[FRESH_ROLL, seat]
                for throw in range(FIRST_THROW[mover], FIRST_THROW[mover + 1]):
                    is_given = len(given) > 0 and not choosers[mover]
                    chance = given[cell, throw] if is_given else rerolls[cell] >> throw & 1
                    outcome = outcomes[throw, seat]
                    value += CHANCES[throw] * chance * (outcomes[FRESH_ROLL, seat] - outcome)
                change = max(change, abs(value - values[mover, seat]))
                values[mover, seat] = value


@fast_kernel
def value_throws(mover: int, blocked: int, values: Floats, outcomes: Floats) -> None:
    """A blocked throw is worth the next mover's turn, and a fresh roll the mean of all throws."""
    for seat in range(SEATS):
        outcomes[FRESH_ROLL, seat] = 0
        for throw in range(FIRST_THROW[mover], FIRST_THROW[mover + 1]):
            if blocked >> throw & 1:
                outcomes[throw, seat] = values[(mover + 1) % SEATS, seat]
            outcomes[FRESH_ROLL, seat] += CHANCES[throw] * outcomes[throw, seat]


@fast_kernel
def best_rerolls(mover: int, outcomes: Floats) -> int:
    bits = 0
    for throw in range(FIRST_THROW[mover], FIRST_THROW[mover + 1]):
        bits |= int(outcomes[FRESH_ROLL, mover] > outcomes[throw, mover] + WORTH_A_REROLL) << throw
    return bits


@fast_kernel
def throws_of(mover: int) -> int:
    return int((1 << FIRST_THROW[mover + 1]) - (1 << FIRST_THROW[mover]))
