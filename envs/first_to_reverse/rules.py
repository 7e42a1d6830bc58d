"""The rules of First to Reverse."""

from typing import Annotated

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.kernels.basics import clear, seat_after
from runnerup.envs.kernels.compiling import entry_point, fast_kernel
from runnerup.envs.kernels.streams import below, stream
from runnerup.envs.kernels.tables import BaseSetup, BaseTable

SEATS = 4
DICE = ((3,), (6,), (3, 6), (6, 6))  # The faces of each seat's dice.
MOST_DICE = 2
HOME = 0
FARTHEST_TURNAROUND = 100
MOVE, REROLL = 0, 1  # Actions.
ROLLS = 0  # The random stream.


class Setup(BaseSetup):
    may_reroll: Annotated[int, "i8"]
    turnarounds: Annotated[Ints, "i8", SEATS]
    faces: Annotated[Ints, "i8", SEATS, MOST_DICE]  # 0 where a seat has no second die.


class Table(BaseTable):
    returning: Annotated[int, "i2"]
    to_move: Annotated[int, "i2"]
    roll: Annotated[int, "i2"]
    rerolled: Annotated[int, "i2"]
    num_home: Annotated[int, "i2"]
    # Where this roll leads, and whether another pawn is there.
    landing: Annotated[int, "i2"]
    blocked: Annotated[int, "i2"]
    spaces: Annotated[Ints, "i2", SEATS]
    places: Annotated[Ints, "i2", SEATS]  # From 1; 0 until the pawn is home.
    # A seat's nth turn has the same dice whatever anyone rerolled.
    turns_taken: Annotated[Ints, "i4", SEATS]


@fast_kernel
def start(table: Table, setup: Setup) -> None:
    roll_dice(table, setup)


@fast_kernel
def must_act(table: Table, seat: int) -> bool:
    return seat == table.to_move


@fast_kernel
def mark_legal(table: Table, setup: Setup, seat: int, mask: Bools) -> None:
    mask[MOVE] = True
    mask[REROLL] = setup.may_reroll and not table.rerolled


@fast_kernel
def play(table: Table, setup: Setup, actions: Ints) -> None:
    if actions[table.to_move] == REROLL:
        table.rerolled = 1
    else:
        if not table.blocked:
            move_pawn(table, setup)
        if table.num_home == SEATS:
            finish(table)
            return
        pass_the_turn(table)
    roll_dice(table, setup)


@fast_kernel
def roll_dice(table: Table, setup: Setup) -> None:
    seat = table.to_move
    key = stream(table.seed, ROLLS, seat)
    throw = 2 * int(table.turns_taken[seat]) + int(table.rerolled)
    table.roll = 0
    for die in range(MOST_DICE):
        faces = setup.faces[seat, die]
        table.roll += below(key, MOST_DICE * throw + die, faces) + (faces > 0)
    look_ahead(table, setup)


@fast_kernel
def look_ahead(table: Table, setup: Setup) -> None:
    seat = table.to_move
    table.landing = landing(
        table.spaces[seat], table.roll, setup.turnarounds[seat], table.returning
    )
    table.blocked = is_blocked(table.spaces, seat, table.landing)


@fast_kernel
def landing(space: int, roll: int, turnaround: int, returning: int) -> int:
    """What is left of a roll at the pawn's own turnaround is spent on the way back."""
    reached = space - roll if returning else turnaround - abs(turnaround - space - roll)
    return max(reached, HOME)


@fast_kernel
def is_blocked(spaces: Ints, seat: int, target: int) -> bool:
    """Pawns share no space but the first."""
    occupied = False
    for other in range(SEATS):
        occupied |= (other != seat) & (spaces[other] == target)
    return occupied & (target != HOME)


@fast_kernel
def heads_home(space: int, roll: int, turnaround: int, returning: int) -> bool:
    """Whether all pawns run toward the finish once this move is made."""
    return (returning != 0) | (space + roll >= turnaround)


@fast_kernel
def move_pawn(table: Table, setup: Setup) -> None:
    seat = table.to_move
    table.returning = heads_home(
        table.spaces[seat], table.roll, setup.turnarounds[seat], table.returning
    )
    table.spaces[seat] = table.landing
    if table.landing == HOME:
        table.num_home += 1
        table.places[seat] = table.num_home


@fast_kernel
def pass_the_turn(table: Table) -> None:
    table.turns_taken[table.to_move] += 1
    table.rerolled = 0
    table.to_move = seat_after(table.to_move, 1, SEATS)
    while table.places[table.to_move]:
        table.to_move = seat_after(table.to_move, 1, SEATS)


@fast_kernel
def finish(table: Table) -> None:
    """All are home, and the first of them has won."""
    for seat in range(SEATS):
        table.returns[seat] = table.win_shares[seat] = table.places[seat] == 1
    table.done = 1


@fast_kernel
def redraw(table: Table, setup: Setup, seat: int) -> None:
    """Only the dice to come are unknown, and the new seed decides those."""
    clear(table.turns_taken)


@entry_point
def complete_position(table: Table, setup: Setup) -> None:
    look_ahead(table, setup)
    if table.num_home == SEATS:
        finish(table)
