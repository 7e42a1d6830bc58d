"""Pod Racing's sealed set-up: bids, lists of spots, and who starts where."""

import numpy as np

from runnerup.base.arrays import Bools
from runnerup.envs.kernels.basics import clear
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.streams import below, branch, stream
from runnerup.envs.kernels.vectors import bits_where, write_bits
from runnerup.envs.pod_racing.table import (
    BID_BURSTSHIP,
    BID_CONTROLSHIP,
    FIRST_SPOT,
    GRID_SPACES,
    LIST_BURSTSHIP,
    LOTS,
    RACERS,
    READY,
    SEATS,
    SHIPS,
    SPOT_REST,
    SPOTS,
    Table,
)

NUM_LOTS = 2**31


@fast_kernel
def mark_set_up_moves(table: Table, seat: int, mask: Bools) -> None:
    if table.tasks[seat] <= BID_CONTROLSHIP:
        for bid in range(garnets_to_bid(table, seat) + 1):
            mask[bid] = True
    else:
        unlisted = bits_where(table.priorities[racer_in_hand(table, seat)], 0, SPOTS, 0)
        write_bits(mask, FIRST_SPOT, unlisted, SPOTS)
        mask[SPOT_REST] = True


@fast_kernel
def garnets_to_bid(table: Table, seat: int) -> int:
    return int(table.garnets[seat] - table.bids[SHIPS * seat])


@fast_kernel
def racer_in_hand(table: Table, seat: int) -> int:
    """The racer that the seat is now bidding or listing for."""
    return SHIPS * seat + int(table.tasks[seat]) % SHIPS


@fast_kernel
def make_set_up_move(table: Table, seat: int, action: int) -> None:
    racer = racer_in_hand(table, seat)
    if table.tasks[seat] < LIST_BURSTSHIP:
        table.bids[racer] = action
        table.tasks[seat] += 1
        return
    if action != SPOT_REST:
        list_spot(table, racer, action - FIRST_SPOT)
    if action == SPOT_REST or table.num_listed[racer] == SPOTS - 1:
        for spot in range(SPOTS):
            if table.priorities[racer, spot] == 0:
                list_spot(table, racer, spot)
        table.tasks[seat] += 1


@fast_kernel
def list_spot(table: Table, racer: int, spot: int) -> None:
    table.num_listed[racer] += 1
    table.priorities[racer, spot] = table.num_listed[racer]


@fast_kernel
def all_ready(table: Table) -> bool:
    num_ready = 0
    for seat in range(SEATS):
        num_ready += table.tasks[seat] == READY
    return num_ready == SEATS


@fast_kernel
def set_grid(table: Table) -> None:
    """Each racer in turn takes the first free spot on its list, and every bid is paid."""
    queue_racers(table)
    taken = 0
    for racer in table.order:
        spot = first_free_spot(table, racer, taken)
        taken |= 1 << spot
        table.spaces[racer] = spot  # Until the order is known.

    for racer in range(RACERS):
        spots_ahead = 0
        for other in range(RACERS):
            spots_ahead += table.spaces[other] < table.spaces[racer]
        table.order[spots_ahead] = racer
    for racer in range(RACERS):
        table.spaces[racer] = GRID_SPACES - 1 - table.spaces[racer] // 2
        table.garnets[racer // SHIPS] -= table.bids[racer]
        clear_list(table, racer)
    table.setup_steps = 0


@fast_kernel
def queue_racers(table: Table) -> None:
    """Put the racers in `order` as they are served."""
    key = stream(table.seed, LOTS, 0)
    for racer in range(RACERS):
        place = racer
        while place > 0 and is_served_before(table, key, racer, table.order[place - 1]):
            table.order[place] = table.order[place - 1]
            place -= 1
        table.order[place] = racer


@fast_kernel
def is_served_before(table: Table, key: np.uint64, racer: int, other: int) -> bool:
    """The higher bid; then the higher share of the owner's pool; then the lower lot."""
    if table.bids[racer] != table.bids[other]:
        return bool(table.bids[racer] > table.bids[other])
    pool, others_pool = table.garnets[racer // SHIPS], table.garnets[other // SHIPS]
    if table.bids[racer] > 0 and pool != others_pool:
        return bool(pool < others_pool)
    return lot_of(table, key, racer) < lot_of(table, key, other)


@fast_kernel
def lot_of(table: Table, key: np.uint64, racer: int) -> int:
    """A racer's random number. Of a player's two that are tied, the Burstship gets the lower."""
    teammate = racer ^ 1
    lot, teammates_lot = below(key, racer, NUM_LOTS), below(key, teammate, NUM_LOTS)
    if table.bids[racer] != table.bids[teammate]:
        return lot
    return min(lot, teammates_lot) if racer < teammate else max(lot, teammates_lot)


@fast_kernel
def first_free_spot(table: Table, racer: int, taken: int) -> int:
    chosen, its_priority = 0, SPOTS + 1
    for spot in range(SPOTS):
        if not taken >> spot & 1 and table.priorities[racer, spot] < its_priority:
            chosen, its_priority = spot, table.priorities[racer, spot]
    return chosen


@fast_kernel
def clear_list(table: Table, racer: int) -> None:
    clear(table.priorities[racer])
    table.num_listed[racer] = 0


@fast_kernel
def redraw_set_up(table: Table, seat: int, key: np.uint64) -> None:
    """Replay the rivals' steps so far at random. All that is known is that someone isn't ready."""
    attempt = 0
    while attempt == 0 or all_ready(table):
        attempt += 1
        for rival in range(SEATS):
            if rival != seat:
                replay_at_random(table, rival, branch(key, attempt * SEATS + rival))


@fast_kernel
def replay_at_random(table: Table, seat: int, key: np.uint64) -> None:
    table.tasks[seat] = BID_BURSTSHIP
    for racer in range(SHIPS * seat, SHIPS * (seat + 1)):
        table.bids[racer] = 0
        clear_list(table, racer)
    for step in range(table.setup_steps):
        if table.tasks[seat] != READY:
            make_set_up_move(table, seat, random_set_up_move(table, seat, key, step))


@fast_kernel
def random_set_up_move(table: Table, seat: int, key: np.uint64, step: int) -> int:
    if table.tasks[seat] <= BID_CONTROLSHIP:
        return below(key, step, garnets_to_bid(table, seat) + 1)
    racer = racer_in_hand(table, seat)
    nth = below(key, step, SPOTS - int(table.num_listed[racer]) + 1)
    for spot in range(SPOTS):
        nth -= table.priorities[racer, spot] == 0
        if nth < 0:
            return FIRST_SPOT + spot
    return SPOT_REST
