"""What there is to tell of Pod Racing."""

import numpy as np

from runnerup.base.arrays import Ints, Records
from runnerup.base.text import listed
from runnerup.envs.core import raw
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import CELL
from runnerup.envs.core.display.wording import counted
from runnerup.envs.kernels.compiling import entry_point
from runnerup.envs.kernels.tables import copy_tables
from runnerup.envs.pod_racing.race import asteroid_limit, move_racers, reach
from runnerup.envs.pod_racing.table import (
    CARD_VALUES,
    LIST_BURSTSHIP,
    RACE,
    RACERS,
    SEATS,
    SHIPS,
    SPOTS,
    Table,
)

SHIP_NAMES = ["Burstship", "Controlship"]
TERRAIN_NAMES = ["open", "Asteroid Field", "Flux Zone", "Stands", "Solar System"]
TERRAIN_COLOURS = [CELL, "#54463d", "#463a78", "#24515a", "#6b5a22"]


def status(scene: Scene) -> str:
    table: Table = scene.table
    if not is_racing(table):
        return "Sealed bids for the starting grid"
    leader = int(table.order[0])
    to_go = counted(scene.setup.finish - table.spaces[leader], "space")
    return f"{scene.who(leader // SHIPS)} in the lead, {to_go} to go"


def outcome(scene: Scene) -> str:
    winner, candidate = scene.who(scene.state.winners[0]), scene.who(scene.table.candidate)
    return f"{winner} won; {candidate} is up for elimination"


def events(scene: Scene) -> list[str]:
    if is_racing(scene.before):
        return _turn(scene)
    if is_racing(scene.table):
        return ["The grid is set.", *(_start_of(scene, seat) for seat in range(SEATS))]
    # A rival's progress is as secret as its bids.
    seats = filter(scene.shows_secrets_of, range(SEATS))
    return [_set_up_move(scene, seat) for seat in seats]


def is_racing(table: Table) -> bool:
    return bool(table.tasks[0] == RACE)


def racers_of(seat: int) -> range:
    return range(SHIPS * seat, SHIPS * (seat + 1))


def tag(racer: int) -> str:
    """Such as 2B, for seat 2's Burstship."""
    return f"{racer // SHIPS}{SHIP_NAMES[racer % SHIPS][0]}"


def place_of(table: Table, racer: int) -> int:
    return int(np.flatnonzero(table.order == racer)[0]) + 1


def racers_on(table: Table, space: int) -> list[int]:
    """The one ahead first."""
    order = table.order.tolist() if is_racing(table) else []
    return [racer for racer in order if table.spaces[racer] == space]


def cards_in(pile: Ints, racer: int) -> list[str]:
    return [str(card) for card in CARD_VALUES[racer % SHIPS].repeat(pile[racer])]


def hand_of(scene: Scene, racer: int) -> list[str | None]:
    """A card that is hidden is None."""
    is_shown = scene.shows_secrets_of(racer // SHIPS)
    return [card if is_shown else None for card in cards_in(scene.table.hands, racer)]


def sealed_bid(table: Table, racer: int) -> str:
    seat, ship = divmod(racer, SHIPS)
    return f"bid {table.bids[racer]}" if table.tasks[seat] > ship else "no bid yet"


def wish_list(table: Table, racer: int) -> str:
    """The spots that are listed so far, best first."""
    spots = np.argsort(table.priorities[racer])[SPOTS - table.num_listed[racer] :]
    return " ".join(str(spot + 1) for spot in spots)


def _set_up_move(scene: Scene, seat: int) -> str:
    table: Table = scene.table
    task = int(scene.before.tasks[seat])
    racer, ship = racers_of(seat)[task % SHIPS], SHIP_NAMES[task % SHIPS]
    if task < LIST_BURSTSHIP:
        return f"{scene.who(seat)} bid {counted(table.bids[racer], 'garnet')} for the {ship}."
    if task < LIST_BURSTSHIP + SHIPS:
        return f"{scene.who(seat)} listed for the {ship}: {wish_list(table, racer)}."
    return f"{scene.who(seat)} waited for the others."


def _start_of(scene: Scene, seat: int) -> str:
    table: Table = scene.table
    bids = listed(table.bids[racer] for racer in racers_of(seat))
    starts = listed(f"{tag(racer)} on space {table.spaces[racer]}" for racer in racers_of(seat))
    return f"{scene.who(seat)} bid {bids}, and got {starts}."


def _turn(scene: Scene) -> list[str]:
    before: Table = scene.before
    after: Table = scene.table
    moved, reaches = copy_tables(raw.tables(scene.states[-2])), np.zeros(RACERS, np.int64)
    moved["last_cards"] = after.last_cards
    _move_without_chasing(moved, reaches)

    lines = []
    for racer in before.order.tolist():
        card, start = after.last_cards[racer], before.spaces[racer]
        landing, end = moved["spaces"][0, racer], after.spaces[racer]
        line = f"{tag(racer)} played {card}"
        if reaches[racer] > card:
            line += f", raised to {reaches[racer]} by Flux"
        elif reaches[racer] < card:
            line += f", cut to {reaches[racer]} by Asteroids"
        line += f": {start} to {landing}"
        if landing < start + reaches[racer]:
            line += f", as {start + reaches[racer]} was full"
        lines.append(f"{line}, then chased to {end}." if end > landing else f"{line}.")
    tired = [tag(racer) for racer in after.order.tolist() if after.last_low_energy[racer]]
    return [*lines, f"A low-energy 2 for leading a pack went to {listed(tired)}."]


@entry_point
def _move_without_chasing(tables: Records, reaches: Ints) -> None:
    """The first part of a turn, which no state shows."""
    table: Table = tables[0]
    for racer in range(RACERS):
        space = table.spaces[racer]
        limit = asteroid_limit(table.terrain, space)
        reaches[racer] = reach(table.terrain[space], limit, table.last_cards[racer])
    move_racers(table)
