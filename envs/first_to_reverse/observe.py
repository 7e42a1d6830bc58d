"""What a seat sees of First to Reverse: everything, so a critic sees what seat 0 does.

It holds nothing but the position, so that any policy is one of positions, as the solver needs.
The last step's move is there all the same: it was `reroll` if `rerolled` is set, else `move`.
"""

from runnerup.base.arrays import Floats
from runnerup.envs.core.layout import Field, Layout
from runnerup.envs.first_to_reverse.rules import DICE, FARTHEST_TURNAROUND, SEATS, Setup, Table
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.vectors import write_rotated

SPACE_SCALE = 16
ROLL_SCALE = 4
PLACE_SCALE = 4

_LAYOUT = Layout(
    seat=Field((SEATS,), "one-hot: this seat's number", axes=("seat_number",)),
    spaces=Field(
        (SEATS,), "each pawn's space", 0, FARTHEST_TURNAROUND, SPACE_SCALE, axes=("seat",)
    ),
    places=Field(
        (SEATS,),
        "each pawn's place, from 1; 0 until it is home",
        0,
        SEATS,
        PLACE_SCALE,
        axes=("seat",),
    ),
    to_move=Field((SEATS,), "one-hot: whose turn it is, or was last", axes=("seat",)),
    returning=Field((1,), "1 once the pawns have turned around", axes=("value",)),
    roll=Field((1,), "the sum of the dice", 0, sum(DICE[-1]), ROLL_SCALE, axes=("value",)),
    rerolled=Field((1,), "1 if the last move was `reroll`", axes=("value",)),
    landing=Field(
        (1,),
        "the space that the roll leads to",
        0,
        FARTHEST_TURNAROUND,
        SPACE_SCALE,
        axes=("value",),
    ),
    blocked=Field((1,), "1 if another pawn is on that space", axes=("value",)),
)
SEAT, SPACES, PLACES, TO_MOVE, RETURNING, ROLL, REROLLED, LANDING, BLOCKED = (
    field.start for field in _LAYOUT.values()
)


def observation_layout(setup: Setup) -> Layout:
    return _LAYOUT


def state_layout(setup: Setup) -> Layout:
    return _LAYOUT


@fast_kernel
def for_seat(table: Table, setup: Setup, seat: int, out: Floats) -> None:
    out[SEAT + seat] = 1
    write_rotated(out, SPACES, table.spaces, seat, SPACE_SCALE)
    write_rotated(out, PLACES, table.places, seat, PLACE_SCALE)
    out[TO_MOVE + (table.to_move - seat) % SEATS] = 1
    out[RETURNING] = table.returning
    out[ROLL] = table.roll / ROLL_SCALE
    out[REROLLED] = table.rerolled
    out[LANDING] = table.landing / SPACE_SCALE
    out[BLOCKED] = table.blocked


@fast_kernel
def for_critic(table: Table, setup: Setup, out: Floats) -> None:
    for_seat(table, setup, 0, out)
