"""First to Reverse as JSON."""

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.envs.first_to_reverse.rules import (
    DICE,
    FARTHEST_TURNAROUND,
    HOME,
    SEATS,
    Setup,
    Table,
)

_KEYS = ["spaces", "returning", "to_move", "roll", "rerolled", "finished"]


def describe(table: Table) -> Json:
    places = table.places.tolist()
    return {
        "spaces": table.spaces.tolist(),
        "returning": bool(table.returning),
        "to_move": int(table.to_move),
        "roll": int(table.roll),
        "rerolled": bool(table.rerolled),
        "finished": [places.index(place) for place in sorted(places) if place],
    }


def load(table: Table, setup: Setup, given: object) -> None:
    position = checks.keys("position", given, _KEYS)
    table.returning = checks.flag("returning", position["returning"])
    _load_spaces(table, setup, position["spaces"])
    _load_finished(table, position["finished"])

    table.to_move = seat = checks.integer("to_move", position["to_move"], 0, SEATS - 1)
    if table.places[seat] and table.num_home < SEATS:
        raise ValueError(f"to_move is {seat}, but that seat has finished")
    dice = DICE[seat]
    table.roll = checks.integer(f"seat {seat}'s roll", position["roll"], len(dice), sum(dice))
    table.rerolled = checks.flag("rerolled", position["rerolled"])
    if table.rerolled and not setup.may_reroll:
        raise ValueError("rerolled is true, but the option reroll is off")


def _load_spaces(table: Table, setup: Setup, given: object) -> None:
    table.spaces[:] = spaces = checks.integers("spaces", given, HOME, FARTHEST_TURNAROUND, SEATS)
    for seat, space in enumerate(spaces):
        if space != HOME and spaces.count(space) > 1:
            raise ValueError(f"spaces has two pawns on {space}")
        if not table.returning and space >= setup.turnarounds[seat]:
            raise ValueError(
                f"spaces[{seat}] is {space}, which reaches that pawn's turnaround of "
                f"{setup.turnarounds[seat]}, but returning is false"
            )


def _load_finished(table: Table, given: object) -> None:
    for seat in checks.integers("finished", given, 0, SEATS - 1, 0, SEATS):
        if table.places[seat]:
            raise ValueError(f"finished has seat {seat} twice")
        if table.spaces[seat] != HOME or not table.returning:
            raise ValueError(f"finished has seat {seat}, so it must be on 0 and returning be true")
        table.num_home += 1
        table.places[seat] = table.num_home
