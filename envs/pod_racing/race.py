"""A turn of Pod Racing once the cards are chosen: moving, chasing and the atmosphere.

A *place* is an index into `table.order`, so place 0 is the leader's.
"""

from runnerup.base.arrays import Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.vectors import bits_where, count_bits, lowest_bit
from runnerup.envs.pod_racing.cards import take_low_energy
from runnerup.envs.pod_racing.table import (
    ASTEROIDS,
    FLUX,
    LONGEST_MOVE,
    RACERS,
    SOLAR_SYSTEM,
    STANDS,
    Table,
)

LEAST_IN_FLUX = 4
MOST_IN_ASTEROIDS = 5


@fast_kernel
def move_racers(table: Table) -> None:
    """Leader first. A racer only passes those that have moved, so the rest keep their places."""
    for place in range(RACERS):
        racer = table.order[place]
        space = table.spaces[racer]
        limit = asteroid_limit(table.terrain, space)
        advance(table, place, reach(table.terrain[space], limit, table.last_cards[racer]))


@fast_kernel
def reach(terrain: int, limit: int, card: int) -> int:
    """How far a card goes from a space with this terrain and asteroid limit."""
    return min(max(card, LEAST_IN_FLUX if terrain == FLUX else 0), limit)


@fast_kernel
def asteroid_limit(terrain: Ints, space: int) -> int:
    """A move in or into an Asteroid Field is at most 5, or as long as it takes to enter."""
    distance = distance_to(terrain, space, LONGEST_MOVE, ASTEROIDS)
    return max(distance, MOST_IN_ASTEROIDS)


@fast_kernel
def distance_to(terrain: Ints, space: int, farthest: int, wanted: int) -> int:
    """How far ahead the nearest space of this terrain is, or `farthest` if that is less."""
    return lowest_bit(bits_where(terrain, space, farthest, wanted) | 1 << farthest)


@fast_kernel
def advance(table: Table, place: int, distance: int) -> None:
    """Land on the target or the nearest space behind it with room, behind whoever is there."""
    racer = table.order[place]
    origin = int(table.spaces[racer])
    target = origin + distance
    while target > origin and is_full(table, target):
        target -= 1
    table.spaces[racer] = target
    while place > 0 and space_at(table, place - 1) < target:
        table.order[place] = table.order[place - 1]
        place -= 1
    table.order[place] = racer


@fast_kernel
def is_full(table: Table, space: int) -> bool:
    num_there = count_bits(bits_where(table.spaces, 0, RACERS, space))
    return num_there >= room_on(table.terrain[space])


@fast_kernel
def room_on(terrain: int) -> int:
    return 1 if terrain == SOLAR_SYSTEM else 2


@fast_kernel
def chase(table: Table) -> None:
    """From the rearmost pack forward. A pack that joins the next is looked at again with it."""
    rear = RACERS - 1
    while True:
        lead = lead_of_pack(table, rear)
        if lead == 0:
            return
        lead_space = space_at(table, lead)
        gap = space_at(table, lead - 1) - lead_space - 1
        if can_close(table.terrain, lead_space, gap):
            rear = close_gap(table, lead, rear, gap)
        else:
            rear = lead - 1


@fast_kernel
def lead_of_pack(table: Table, place: int) -> int:
    while place > 0 and space_at(table, place - 1) - space_at(table, place) <= 1:
        place -= 1
    return place


@fast_kernel
def can_close(terrain: Ints, lead_space: int, gap: int) -> bool:
    """A gap of one, or from the Stands of two, with no Asteroids or Flux in it or at either end."""
    if gap > (2 if terrain[lead_space] == STANDS else 1):
        return False
    hindered = False
    for space in range(lead_space, lead_space + gap + 2):
        hindered |= bars_chasing(terrain[space])
    return not hindered


@fast_kernel
def close_gap(table: Table, lead: int, rear: int, gap: int) -> int:
    """Move the pack up, front first, as far back as chasing is allowed. Returns the last mover."""
    lead_space = space_at(table, lead)
    for place in range(lead, rear + 1):
        space = space_at(table, place)
        if bars_chasing(table.terrain[space]):
            return place - 1
        if space == lead_space and table.terrain[space] == STANDS:
            take_low_energy(table, table.order[place])
        advance(table, place, gap)
    return rear


@fast_kernel
def bars_chasing(terrain: int) -> bool:
    return (terrain == ASTEROIDS) | (terrain == FLUX)


@fast_kernel
def atmosphere(table: Table) -> None:
    """Every racer on the lead space of a pack takes a low-energy card."""
    leads = True
    for place in range(RACERS):
        if place > 0 and space_at(table, place) != space_at(table, place - 1):
            leads = space_at(table, place - 1) - space_at(table, place) > 1
        if leads:
            take_low_energy(table, table.order[place])


@fast_kernel
def space_at(table: Table, place: int) -> int:
    return int(table.spaces[table.order[place]])
