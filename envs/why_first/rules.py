"""The rules of Why First?.

A card is held as its *kind*: its place among the deck's distinct values, lowest first.
An action is `kind * num_figures + offset`, where the offset counts figures from the acting seat.
"""

from typing import Annotated

import numpy as np

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.kernels.basics import clear
from runnerup.envs.kernels.compiling import entry_point, fast_kernel
from runnerup.envs.kernels.streams import below, stream
from runnerup.envs.kernels.tables import MAX_PLAYERS, BaseSetup, BaseTable

MAX_ROUNDS = 5
LOWEST_SPACE, HIGHEST_SPACE = -12, 16
HIGHEST_CARD = 9
MAX_KINDS = 2 * HIGHEST_CARD
MAX_FIGURES = MAX_PLAYERS
LEO = 2  # The dummy's figure, when there are two players.
NO_CARD = 0
FIRST, SECOND, BEHIND = 0, 1, 2  # Standings. All who are level have the same one.
FAR_BEHIND = -9999
DEAL, REDRAW = 0, 1  # Random streams.


class Setup(BaseSetup):
    num_figures: Annotated[int, "i8"]
    num_stages: Annotated[int, "i8"]
    num_rounds: Annotated[int, "i8"]  # Of a stage, and so the cards of a hand.
    num_kinds: Annotated[int, "i8"]
    values: Annotated[Ints, "i2", MAX_KINDS]
    deck: Annotated[Ints, "i2", MAX_KINDS]  # How many cards of each kind.
    start_totals: Annotated[Ints, "i2", MAX_FIGURES]
    figure_at: Annotated[Ints, "i2", MAX_PLAYERS, MAX_FIGURES]  # By seat and offset.
    offset_of: Annotated[Ints, "i2", MAX_PLAYERS, MAX_FIGURES]  # By seat and figure.


class Table(BaseTable):
    stage: Annotated[int, "i8"]
    rounds_played: Annotated[int, "i8"]
    figures: Annotated[Ints, "i2", MAX_FIGURES]
    totals: Annotated[Ints, "i2", MAX_FIGURES]
    figure_standings: Annotated[Ints, "i2", MAX_FIGURES]
    total_standings: Annotated[Ints, "i2", MAX_FIGURES]
    # The value and the target of each figure's card in each round.
    played: Annotated[Ints, "i2", MAX_ROUNDS, MAX_FIGURES]
    targets: Annotated[Ints, "i2", MAX_ROUNDS, MAX_FIGURES]
    # Kinds. A hand is what lies from `rounds_played` on; Leo's is his pile, top first.
    hands: Annotated[Ints, "i2", MAX_FIGURES, MAX_ROUNDS]
    # How many cards of each kind.
    unplayed: Annotated[Ints, "i2", MAX_KINDS]
    undealt: Annotated[Ints, "i2", MAX_KINDS]


@fast_kernel
def start(table: Table, setup: Setup) -> None:
    for figure in range(setup.num_figures):
        table.totals[figure] = setup.start_totals[figure]
    rank(table.totals, setup.num_figures, table.total_standings)
    start_stage(table, setup)


@fast_kernel
def must_act(table: Table, seat: int) -> bool:
    return True


@fast_kernel
def mark_legal(table: Table, setup: Setup, seat: int, mask: Bools) -> None:
    """Any card in hand on any figure, but the last card only on one's own."""
    num_figures = setup.num_figures
    num_targets = 1 if table.rounds_played == last_round(setup) else num_figures
    for offset in range(num_targets):
        for slot in range(table.rounds_played, setup.num_rounds):
            mask[table.hands[seat, slot] * num_figures + offset] = True


@fast_kernel
def play(table: Table, setup: Setup, actions: Ints) -> None:
    if table.rounds_played == 0:
        clear(table.played[last_round(setup)])  # The stage before stayed on show until now.
    for seat in range(setup.num_players):
        kind, offset = divmod(actions[seat], setup.num_figures)
        take_from_hand(table, setup, seat, kind)
        reveal(table, setup, seat, kind, setup.figure_at[seat, offset])
    if has_leo(setup) and table.rounds_played < last_round(setup):
        reveal(table, setup, LEO, table.hands[LEO, table.rounds_played], LEO)
    move_figures(table, setup)
    table.rounds_played += 1

    if table.rounds_played == setup.num_rounds:
        score_stage(table, setup)
        if table.stage == setup.num_stages:
            finish(table, setup)
        else:
            start_stage(table, setup)


@fast_kernel
def last_round(setup: Setup) -> int:
    return setup.num_rounds - 1


@fast_kernel
def has_leo(setup: Setup) -> bool:
    return setup.num_figures > setup.num_players


@fast_kernel
def start_stage(table: Table, setup: Setup) -> None:
    """All figures go back to 0, and new hands come from the whole deck."""
    table.stage += 1
    table.rounds_played = 0
    clear(table.figures)
    rank(table.figures, setup.num_figures, table.figure_standings)
    for earlier_round in range(last_round(setup)):
        clear(table.played[earlier_round])
    for kind in range(setup.num_kinds):
        table.unplayed[kind] = table.undealt[kind] = setup.deck[kind]
    deal(table, setup, stream(table.seed, DEAL, table.stage), -1)


@fast_kernel
def deal(table: Table, setup: Setup, key: np.uint64, seat_left_out: int) -> None:
    """Deal to the seats, and to Leo, a card for each round that they have still to play."""
    cards_left = 0
    for kind in range(setup.num_kinds):
        cards_left += int(table.undealt[kind])
    for figure in range(setup.num_figures):
        if figure != seat_left_out:
            clear(table.hands[figure])
            rounds = setup.num_rounds if figure < setup.num_players else last_round(setup)
            for slot in range(table.rounds_played, rounds):
                table.hands[figure, slot] = draw_card(table, setup, key, cards_left)
                cards_left -= 1


@fast_kernel
def draw_card(table: Table, setup: Setup, key: np.uint64, cards_left: int) -> int:
    """Take any one of the undealt cards, and return its kind."""
    nth = below(key, cards_left, cards_left)
    drawn = cards_so_far = 0
    for kind in range(setup.num_kinds):
        cards_so_far += table.undealt[kind]
        drawn += cards_so_far <= nth
    table.undealt[drawn] -= 1
    return drawn


@fast_kernel
def take_from_hand(table: Table, setup: Setup, seat: int, kind: int) -> None:
    """The hand's first slot is about to be left behind, so its card takes the played one's."""
    taken = 0
    for slot in range(table.rounds_played, setup.num_rounds):
        taken = slot if table.hands[seat, slot] == kind else taken
    table.hands[seat, taken] = table.hands[seat, table.rounds_played]


@fast_kernel
def reveal(table: Table, setup: Setup, figure: int, kind: int, target: int) -> None:
    table.unplayed[kind] -= 1
    table.played[table.rounds_played, figure] = setup.values[kind]
    table.targets[table.rounds_played, figure] = target


@fast_kernel
def move_figures(table: Table, setup: Setup) -> None:
    """Each figure moves by the sum of the cards on it, and only then is held on the track."""
    cards, targets = table.played[table.rounds_played], table.targets[table.rounds_played]
    for figure in range(setup.num_figures):
        table.figures[targets[figure]] += cards[figure]
    for figure in range(setup.num_figures):
        table.figures[figure] = min(max(table.figures[figure], LOWEST_SPACE), HIGHEST_SPACE)
    rank(table.figures, setup.num_figures, table.figure_standings)


@fast_kernel
def score_stage(table: Table, setup: Setup) -> None:
    """Each figure on the second-farthest occupied space scores that space's number."""
    for figure in range(setup.num_figures):
        if table.figure_standings[figure] == SECOND:
            table.totals[figure] += table.figures[figure]
    rank(table.totals, setup.num_figures, table.total_standings)


@fast_kernel
def finish(table: Table, setup: Setup) -> None:
    """The second-highest total wins, or all do if they are level. Leo's share goes unpaid."""
    num_second = 0
    for figure in range(setup.num_figures):
        num_second += table.total_standings[figure] == SECOND
    for seat in range(setup.num_players):
        if num_second == 0 or table.total_standings[seat] == SECOND:
            table.win_shares[seat] = 1 / (num_second if num_second else setup.num_figures)
            table.returns[seat] = table.win_shares[seat]
    table.done = 1


@fast_kernel
def rank(values: Ints, count: int, standings: Ints) -> None:
    """FIRST for the highest value, SECOND for the next lower one, BEHIND for the rest."""
    highest = second = FAR_BEHIND
    for index in range(count):
        highest = max(highest, values[index])
    for index in range(count):
        second = max(second, values[index] if values[index] < highest else FAR_BEHIND)
    for index in range(count):
        standings[index] = int(values[index] < highest) + int(values[index] < second)


@fast_kernel
def redraw(table: Table, setup: Setup, seat: int) -> None:
    """Deal the other hands and Leo's pile again, from the cards that `seat` has not seen."""
    for kind in range(setup.num_kinds):
        table.undealt[kind] = table.unplayed[kind]
    for slot in range(table.rounds_played, setup.num_rounds):
        table.undealt[table.hands[seat, slot]] -= 1
    deal(table, setup, stream(table.seed, REDRAW, 0), seat)


@entry_point
def complete_position(table: Table, setup: Setup) -> None:
    """Work out what a position leaves unsaid: the standings, and a finished game's result."""
    rank(table.figures, setup.num_figures, table.figure_standings)
    rank(table.totals, setup.num_figures, table.total_standings)
    if table.rounds_played == setup.num_rounds:
        finish(table, setup)
