"""What a seat sees of Pod Racing, and what a critic does.

Each kernel writes its fields in the order of the layout, from `at` on, and returns where it ended.
"""

from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.layout import Field, Layout
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.vectors import write_bits, write_rotated, write_scaled
from runnerup.envs.pod_racing.race import asteroid_limit, reach
from runnerup.envs.pod_racing.rules import is_racing
from runnerup.envs.pod_racing.table import (
    CARD_VALUES,
    GRID_SPACES,
    HAND_SIZE,
    KINDS,
    LARGEST_POOL,
    LONGEST_MOVE,
    MOST_CARDS,
    RACE,
    RACERS,
    SEATS,
    SHIPS,
    SOLAR_SYSTEM,
    SPACES_IN_SIGHT,
    SPOTS,
    Setup,
    Table,
)

TASKS = RACE + 1
REGIONS = SOLAR_SYSTEM  # Every terrain but the open one.
IN_SIGHT = SPACES_IN_SIGHT * REGIONS
# Two runs of fields that are all 0 until the grid is set.
SURROUNDINGS = SHIPS * (KINDS + RACERS + IN_SIGHT)  # `reach` to `terrain_ahead`
RACE_FIELDS = 5  # `bids` to `last_low_energy`
GARNET_SCALE = 8
SPOT_SCALE = 8
PILE_SCALE = 2
CARD_SCALE = 8
PLACE_SCALE = 8
SPACE_SCALE = 32
GAP_SCALE = 8
TERRAIN_SCALE = 16


def observation_layout(setup: Setup) -> Layout:
    farthest = int(setup.finish) - 1 + LONGEST_MOVE
    return Layout(
        seat=Field((SEATS,), "one-hot: this seat's number", axes=("seat_number",)),
        **_private_fields(num_seats=1),
        reach=Field(
            (SHIPS, KINDS),
            "how far each card in hand would go, after terrain; 0 for the other kinds",
            high=LONGEST_MOVE,
            scale=CARD_SCALE,
            axes=("ship", "kind"),
        ),
        gaps=Field(
            (SHIPS, RACERS),
            "how many spaces each racer is ahead of each own one",
            -farthest,
            farthest,
            GAP_SCALE,
            axes=("ship", "racer"),
        ),
        terrain_ahead=Field(
            (SHIPS, SPACES_IN_SIGHT, REGIONS),
            "from each own racer's space on, one-hot: Asteroids, Flux, Stands, Solar System",
            axes=("ship", "distance", "terrain"),
        ),
        **_public_fields(setup),
    )


def state_layout(setup: Setup) -> Layout:
    return Layout(**_private_fields(num_seats=SEATS), **_public_fields(setup))


def _private_fields(num_seats: int) -> dict[str, Field]:
    racers, whose = SHIPS * num_seats, "ship" if num_seats == 1 else "racer"
    return {
        "task": Field(
            (TASKS,) if num_seats == 1 else (num_seats, TASKS),
            "one-hot: bid for the Burstship, for the Controlship; list for each; wait; race",
            axes=("task",) if num_seats == 1 else ("seat", "task"),
        ),
        "own_bids": Field(
            (racers,), "the bids made so far", 0, LARGEST_POOL, GARNET_SCALE, axes=(whose,)
        ),
        "lists": Field(
            (racers, SPOTS),
            "each spot's place in the list, from 1; 0 if unlisted, or once the grid is set",
            high=SPOTS,
            scale=SPOT_SCALE,
            axes=(whose, "spot"),
        ),
        "hands": Field(
            (racers, KINDS),
            "cards in hand, by kind",
            0,
            HAND_SIZE,
            PILE_SCALE,
            axes=(whose, "kind"),
        ),
        "decks": Field(
            (racers, KINDS),
            "cards in the deck, by kind",
            0,
            MOST_CARDS,
            PILE_SCALE,
            axes=(whose, "kind"),
        ),
        "discards": Field(
            (racers, KINDS), "discards, by kind", 0, MOST_CARDS, PILE_SCALE, axes=(whose, "kind")
        ),
    }


def _public_fields(setup: Setup) -> dict[str, Field]:
    finish = int(setup.finish)
    return {
        "garnets": Field(
            (SEATS,),
            "each pool, less its bids once the grid is set",
            0,
            LARGEST_POOL,
            GARNET_SCALE,
            axes=("seat",),
        ),
        "bids": Field(
            (RACERS,),
            "each bid, once the grid is set",
            0,
            LARGEST_POOL,
            GARNET_SCALE,
            axes=("racer",),
        ),
        "spaces": Field(
            (RACERS,),
            "each racer's space",
            0,
            finish - 1 + LONGEST_MOVE,
            SPACE_SCALE,
            axes=("racer",),
        ),
        "places": Field(
            (RACERS,),
            "each racer's place, from 1; 0 before the race",
            0,
            RACERS,
            PLACE_SCALE,
            axes=("racer",),
        ),
        "last_cards": Field(
            (RACERS,),
            "the card played in the last turn",
            0,
            LONGEST_MOVE,
            CARD_SCALE,
            axes=("racer",),
        ),
        "last_low_energy": Field(
            (RACERS,), "1 if the racer took a low-energy card in that turn", axes=("racer",)
        ),
        "cards_left": Field(
            (RACERS, KINDS),
            "all of each racer's cards, by kind",
            0,
            MOST_CARDS,
            PILE_SCALE,
            axes=("racer", "kind"),
        ),
        "track": Field(
            (finish - GRID_SPACES,),
            "each letter: 0 open, 1 Asteroids, 2 Flux, 3 Stands, 4 Solar System",
            high=SOLAR_SYSTEM,
            scale=TERRAIN_SCALE,
            axes=("space",),
        ),
    }


@fast_kernel
def for_seat(table: Table, setup: Setup, seat: int, out: Floats) -> None:
    out[seat] = 1
    at = write_private(table, seat, 1, out, SEATS)
    if is_racing(table):
        write_surroundings(table, SHIPS * seat, out, at)
    write_public(table, setup, seat, out, at + SURROUNDINGS)


@fast_kernel
def for_critic(table: Table, setup: Setup, out: Floats) -> None:
    write_public(table, setup, 0, out, write_private(table, 0, SEATS, out, 0))


@fast_kernel
def write_private(table: Table, first_seat: int, num_seats: int, out: Floats, at: int) -> int:
    first, count = SHIPS * first_seat, SHIPS * num_seats
    for index in range(num_seats):
        out[at + index * TASKS + int(table.tasks[first_seat + index])] = 1
    at += num_seats * TASKS
    write_scaled(out, at, table.bids, first, count, GARNET_SCALE)
    at = write_rows(table.priorities, first, count, SPOT_SCALE, out, at + count)
    at = write_rows(table.hands, first, count, PILE_SCALE, out, at)
    at = write_rows(table.in_deck, first, count, PILE_SCALE, out, at)
    return write_rows(table.discards, first, count, PILE_SCALE, out, at)


@fast_kernel
def write_rows(rows: Ints, first: int, count: int, scale: int, out: Floats, at: int) -> int:
    width = rows.shape[1]
    write_scaled(out, at, rows, first * width, count * width, scale)
    return at + count * int(width)


@fast_kernel
def write_surroundings(table: Table, first_racer: int, out: Floats, at: int) -> None:
    gaps = at + SHIPS * KINDS
    ahead = gaps + SHIPS * RACERS
    for ship in range(SHIPS):
        racer = first_racer + ship
        space = int(table.spaces[racer])
        here, limit = table.terrain[space], asteroid_limit(table.terrain, space)
        for kind in range(KINDS):
            distance = reach(here, limit, CARD_VALUES[ship, kind])
            out[at + ship * KINDS + kind] = distance * (table.hands[racer, kind] > 0) / CARD_SCALE
        for offset in range(RACERS):
            gap = table.spaces[(first_racer + offset) % RACERS] - space
            out[gaps + ship * RACERS + offset] = gap / GAP_SCALE
        one_hot = 0  # Open terrain is 0, and sets no bit.
        for distance in range(SPACES_IN_SIGHT):
            one_hot |= (1 << int(table.terrain[space + distance]) >> 1) << (distance * REGIONS)
        write_bits(out, ahead + ship * IN_SIGHT, one_hot, IN_SIGHT)


@fast_kernel
def write_public(table: Table, setup: Setup, seat: int, out: Floats, at: int) -> None:
    first = SHIPS * seat
    write_rotated(out, at, table.garnets, seat, GARNET_SCALE)
    at += SEATS
    if is_racing(table):
        write_race(table, first, out, at)
    at += RACE_FIELDS * RACERS
    piles, cards = (table.hands, table.in_deck, table.discards), SHIPS * KINDS
    for offset in range(SEATS):
        other = (seat + offset) % SEATS
        write_scaled(out, at + offset * cards, piles, other * cards, cards, PILE_SCALE)
    at += RACERS * KINDS
    write_scaled(out, at, table.terrain, GRID_SPACES, setup.finish - GRID_SPACES, TERRAIN_SCALE)


@fast_kernel
def write_race(table: Table, first_racer: int, out: Floats, at: int) -> None:
    write_rotated(out, at, table.bids, first_racer, GARNET_SCALE)
    write_rotated(out, at + RACERS, table.spaces, first_racer, SPACE_SCALE)
    write_rotated(out, at + 3 * RACERS, table.last_cards, first_racer, CARD_SCALE)
    write_rotated(out, at + 4 * RACERS, table.last_low_energy, first_racer, 1)
    for place in range(RACERS):
        offset = int(table.order[place] - first_racer) % RACERS
        out[at + 2 * RACERS + offset] = (place + 1) / PLACE_SCALE
