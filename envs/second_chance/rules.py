"""The course of a game of Second Chance. How tiles fit is in `placing`."""

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.kernels.basics import clear, fill
from runnerup.envs.kernels.compiling import entry_point, fast_kernel
from runnerup.envs.kernels.streams import shuffled_deck, stream
from runnerup.envs.second_chance.placing import draw_tile, has_placement, mark_placements
from runnerup.envs.second_chance.shapes import SQUARES
from runnerup.envs.second_chance.table import (
    DECK,
    NO_CARD,
    NO_SQUARE,
    PLACE,
    REDRAW,
    SECOND_CHANCE,
    SLOTS,
    SOLO_TARGET,
    START,
    STARTING_TILES,
    Setup,
    Table,
)


@fast_kernel
def start(table: Table, setup: Setup) -> None:
    for seat in range(setup.num_players):
        fill(table.last_squares[seat], NO_SQUARE)
        table.can_place[seat] = 1  # Any starting tile fits an empty grid.
    start_sheet(table, setup)


@fast_kernel
def must_act(table: Table, seat: int) -> bool:
    return bool(table.can_place[seat])


@fast_kernel
def mark_legal(table: Table, setup: Setup, seat: int, mask: Bools) -> None:
    mark_placements(table, setup, seat, mask)


@fast_kernel
def play(table: Table, setup: Setup, actions: Ints) -> None:
    for seat in range(setup.num_players):
        fill(table.last_squares[seat], NO_SQUARE)
        if table.can_place[seat]:
            draw_tile(table, setup, seat, actions[seat])
    go_to_next_move(table, setup)


@fast_kernel
def start_sheet(table: Table, setup: Setup) -> None:
    """Empty grids, a different starting tile for each player, and the whole deck."""
    key = stream(table.seed, STARTING_TILES, table.sheets_done)
    shuffled_deck(setup.starting_tiles[: setup.num_shapes], key, table.deck)
    for seat in range(setup.num_players):
        table.own_cards[seat] = table.deck[seat]
        clear(table.grids[seat])
        table.num_filled[seat] = table.is_out[seat] = 0
    for shape in range(setup.num_deck_shapes):
        table.in_deck[shape] = setup.deck[shape]
    key = stream(table.seed, DECK, table.sheets_done)
    table.deck_size = shuffled_deck(table.in_deck[: setup.num_deck_shapes], key, table.deck)
    fill(table.revealed, NO_CARD)
    table.phase = START


@fast_kernel
def go_to_next_move(table: Table, setup: Setup) -> None:
    """Close the step, and any after it in which nobody has a move."""
    while True:
        if table.phase == SECOND_CHANCE:
            drop_out(table, setup)
        if has_full_grid(table, setup) or not deal_next_step(table, setup):
            end_sheet(table, setup)
        if table.done or find_who_can_place(table, setup):
            return


@fast_kernel
def find_who_can_place(table: Table, setup: Setup) -> bool:
    anyone = False
    for seat in range(setup.num_players):
        table.can_place[seat] = fits = has_placement(table, setup, seat)
        anyone |= fits
    return anyone


@fast_kernel
def deal_next_step(table: Table, setup: Setup) -> bool:
    """Second chances if any are due, else a new round. False if everyone is out, or cards lack."""
    num_in = num_stuck = 0
    for seat in range(setup.num_players):
        num_in += not table.is_out[seat]
        num_stuck += needs_second_chance(table, seat)
    if num_in == 0 or table.deck_size < (num_stuck if num_stuck else SLOTS):
        return False

    for seat in range(setup.num_players):
        table.own_cards[seat] = reveal(table) if needs_second_chance(table, seat) else NO_CARD
    if not num_stuck:
        for slot in range(SLOTS):
            table.revealed[slot] = reveal(table)
    table.phase = SECOND_CHANCE if num_stuck else PLACE
    return True


@fast_kernel
def needs_second_chance(table: Table, seat: int) -> bool:
    return bool(table.phase == PLACE and not table.is_out[seat] and not table.can_place[seat])


@fast_kernel
def reveal(table: Table) -> int:
    table.deck_size -= 1
    shape = int(table.deck[table.deck_size])
    table.in_deck[shape] -= 1
    return shape


@fast_kernel
def drop_out(table: Table, setup: Setup) -> None:
    """Those whose second chance didn't fit are out. The first to go write a "1", unless solo."""
    are_first = setup.num_players > 1
    for seat in range(setup.num_players):
        are_first &= not table.is_out[seat]
    for seat in range(setup.num_players):
        if table.own_cards[seat] != NO_CARD and not table.can_place[seat]:
            table.is_out[seat] = 1
            table.ones[seat] = are_first


@fast_kernel
def empty_squares(table: Table, seat: int) -> int:
    return int(SQUARES - table.num_filled[seat] - table.ones[seat])


@fast_kernel
def has_full_grid(table: Table, setup: Setup) -> bool:
    any_full = False
    for seat in range(setup.num_players):
        any_full |= empty_squares(table, seat) == 0
    return any_full


@fast_kernel
def end_sheet(table: Table, setup: Setup) -> None:
    if setup.num_players > 1:
        finish(table, setup)
        return
    table.returns[0] -= empty_squares(table, 0)
    if table.sheets_done + 1 < setup.num_sheets:
        table.past_empty[table.sheets_done] = empty_squares(table, 0)
        table.sheets_done += 1
        start_sheet(table, setup)
    else:
        table.win_shares[0] = -table.returns[0] < SOLO_TARGET
        table.done = 1


@fast_kernel
def finish(table: Table, setup: Setup) -> None:
    best, num_winners = standing(table, 0), 0
    for seat in range(setup.num_players):
        best = min(best, standing(table, seat))
    for seat in range(setup.num_players):
        num_winners += standing(table, seat) == best
    for seat in range(setup.num_players):
        if standing(table, seat) == best:
            table.returns[seat] = table.win_shares[seat] = 1 / num_winners
    table.done = 1


@fast_kernel
def standing(table: Table, seat: int) -> int:
    """Lower is better: the fewest empty squares, then a "1". All full grids are equal."""
    empty = empty_squares(table, seat)
    return 2 * empty - int(table.ones[seat]) if empty else 0


@fast_kernel
def redraw(table: Table, setup: Setup, seat: int) -> None:
    shuffled_deck(table.in_deck, stream(table.seed, REDRAW, 0), table.deck)


@entry_point
def complete_position(table: Table, setup: Setup) -> None:
    """Find who has a move, and go on by itself if nobody has, or if the sheet is over."""
    if table.done or has_full_grid(table, setup):
        end_sheet(table, setup)
    if not table.done and not find_who_can_place(table, setup):
        go_to_next_move(table, setup)
