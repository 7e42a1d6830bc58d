"""The course of a game of Pod Racing, with its parts in `grid`, `cards`, `race` and `beliefs`."""

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.kernels.compiling import entry_point, fast_kernel
from runnerup.envs.kernels.streams import branch, stream
from runnerup.envs.kernels.vectors import write_bits
from runnerup.envs.pod_racing import beliefs, cards, grid, race
from runnerup.envs.pod_racing.beliefs import Belief
from runnerup.envs.pod_racing.table import (
    BURSTSHIP,
    CONTROLSHIP,
    FIRST_PLAY,
    KINDS,
    PRINTED_DECKS,
    PRIZE,
    RACE,
    RACERS,
    READY,
    REDRAW_CARDS,
    REDRAW_SET_UP,
    ROAD,
    SEATS,
    SHIPS,
    TRACK,
    Setup,
    Table,
)
from runnerup.envs.pod_racing.tracks import lay_random_track


@fast_kernel
def start(table: Table, setup: Setup) -> None:
    for space in range(ROAD):
        table.terrain[space] = setup.terrain[space]
    if setup.random_track:
        lay_random_track(table.terrain, setup.finish, stream(table.seed, TRACK, 0))
    for seat in range(SEATS):
        table.garnets[seat] = setup.pools[seat]
    for racer in range(RACERS):
        for kind in range(KINDS):
            table.discards[racer, kind] = PRINTED_DECKS[racer % SHIPS, kind]
        cards.shuffle_discards(table, racer)


@fast_kernel
def is_racing(table: Table) -> bool:
    return bool(table.tasks[0] == RACE)


@fast_kernel
def must_act(table: Table, seat: int) -> bool:
    return bool(table.tasks[seat] != READY)


@fast_kernel
def mark_legal(table: Table, setup: Setup, seat: int, mask: Bools) -> None:
    if not is_racing(table):
        grid.mark_set_up_moves(table, seat, mask)
        return
    burst = cards.kinds_in_hand(table, SHIPS * seat + BURSTSHIP)
    control = cards.kinds_in_hand(table, SHIPS * seat + CONTROLSHIP)
    write_bits(mask, FIRST_PLAY, cards.all_pairs(burst, control), KINDS * KINDS)


@fast_kernel
def play(table: Table, setup: Setup, actions: Ints) -> None:
    if is_racing(table):
        play_turn(table, actions)
    else:
        play_set_up_step(table, actions)
    if has_crossed_the_line(table, setup):
        finish(table, setup)
    elif is_racing(table):
        for racer in range(RACERS):
            cards.draw_hand(table, racer)


@fast_kernel
def play_set_up_step(table: Table, actions: Ints) -> None:
    table.setup_steps += 1
    for seat in range(SEATS):
        if must_act(table, seat):
            grid.make_set_up_move(table, seat, actions[seat])
    if grid.all_ready(table):
        grid.set_grid(table)
        for seat in range(SEATS):
            table.tasks[seat] = RACE


@fast_kernel
def play_turn(table: Table, actions: Ints) -> None:
    for seat in range(SEATS):
        burst_kind, control_kind = divmod(actions[seat] - FIRST_PLAY, KINDS)
        cards.play_card(table, SHIPS * seat + BURSTSHIP, burst_kind)
        cards.play_card(table, SHIPS * seat + CONTROLSHIP, control_kind)
    race.move_racers(table)
    race.chase(table)
    race.atmosphere(table)


@fast_kernel
def has_crossed_the_line(table: Table, setup: Setup) -> bool:
    return race.space_at(table, 0) >= setup.finish


@fast_kernel
def finish(table: Table, setup: Setup) -> None:
    winner = table.order[0] // SHIPS
    for seat in range(SEATS):
        gained = PRIZE * (seat == winner) - (setup.pools[seat] - table.garnets[seat])
        table.returns[seat] = setup.garnet_value * gained
    table.returns[winner] += 1
    table.candidate = elimination_candidate(table)
    table.returns[table.candidate] -= 1
    table.win_shares[winner] = 1
    table.done = 1


@fast_kernel
def elimination_candidate(table: Table) -> int:
    """The player whose better racer is placed worst: the last to appear in the order."""
    candidate = seats_seen = 0
    for racer in table.order:
        seat = racer // SHIPS
        if not seats_seen >> seat & 1:
            candidate = seat
        seats_seen |= 1 << seat
    return candidate


@fast_kernel
def infer(table: Table, setup: Setup, seat: int, belief: Belief) -> None:
    for racer in range(RACERS):
        if racer // SHIPS != seat:
            beliefs.infer_deck(table, racer, belief)


@fast_kernel
def redraw(table: Table, setup: Setup, seat: int, belief: Belief) -> None:
    if not is_racing(table):
        grid.redraw_set_up(table, seat, stream(table.seed, REDRAW_SET_UP, 0))
    key = stream(table.seed, REDRAW_CARDS, 0)
    for racer in range(RACERS):
        if racer // SHIPS == seat:
            cards.shuffle_deck(table, racer, branch(key, racer))
        else:
            beliefs.redraw_rivals_cards(table, racer, belief, key)
        table.shuffles[racer] = 0


@entry_point
def complete_position(table: Table, setup: Setup, belief: Belief) -> None:
    """A history that doesn't fit is dropped: a program may have edited the position's cards."""
    for racer in range(RACERS):
        if not beliefs.infer_deck(table, racer, belief):
            table.num_turns[racer] = 0
    if has_crossed_the_line(table, setup):
        finish(table, setup)
