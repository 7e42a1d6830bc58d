"""The features `plays`: each pair of cards in hand, or each of up to 11 bids.

The bids are the tenths of what is left of the pool. Of the lists, only `spot rest` is offered.
Trained weights depend on these numbers and their order. The constants only bring each near to 1.
"""

import math
from typing import Annotated

from runnerup.agents.games.pod_racing.forecast import (
    Forecast,
    chance_behind,
    chance_that_no_rival_finishes,
    count_cards,
    foresee,
    mean_card,
    stamina,
)
from runnerup.agents.policies.features import Features
from runnerup.agents.policies.soft import soft_sign
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.kernels.basics import clear
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.pod_racing.observe import GARNET_SCALE, PILE_SCALE
from runnerup.envs.pod_racing.race import asteroid_limit
from runnerup.envs.pod_racing.table import (
    ASTEROIDS,
    BID_BURSTSHIP,
    BID_CONTROLSHIP,
    BURSTSHIP,
    CARD_VALUES,
    CONTROLSHIP,
    FIRST_PLAY,
    KINDS,
    LIST_BURSTSHIP,
    LONGEST_MOVE,
    LOW_ENERGY,
    OPEN,
    RACE,
    RACERS,
    READY,
    SEATS,
    SHIPS,
    SOLAR_SYSTEM,
    SPOT_REST,
    Setup,
)

GROUPS = 11
HIGHEST = KINDS - 1
COST = 7
BEHIND_IN_SIGHT, AHEAD_IN_SIGHT = 2, 3
BID, TURN, PAIR, LANDING, COMPANY, RESERVES = 8, 6, 14, 11, 9, 10
CARD = LANDING + COMPANY + RESERVES
CARDS = BID + TURN + PAIR


class Notes(Forecast):
    task_at: Annotated[int, "i8"]
    own_bids_at: Annotated[int, "i8"]
    garnets_at: Annotated[int, "i8"]
    hands_at: Annotated[int, "i8"]
    decks_at: Annotated[int, "i8"]
    noise: Annotated[float, "f8"]  # In a prospect.
    rivals_go_on: Annotated[float, "f8"]  # The chance that none of them finishes in this turn.
    rivals: Annotated[Floats, "f8", SEATS - 1]  # Each rival's better prospect, best first.
    turn: Annotated[Floats, "f4", TURN]
    # By own ship and kind.
    described: Annotated[Floats, "f4", SHIPS, KINDS, CARD]
    own_prospects: Annotated[Floats, "f8", SHIPS, KINDS]
    passes: Annotated[Floats, "f8", SHIPS, KINDS, SEATS]  # The chance to lead both of a seat's.


@fast_kernel
def describe(notes: Notes, setup: Setup, observation: Floats, actions: Ints, out: Floats) -> None:
    task = 0
    while task < RACE and not observation[notes.task_at + task]:
        task += 1
    if task < RACE:
        describe_set_up(notes, setup, observation, task, actions, out)
        return
    foresee(notes, setup, observation)
    note_turn(notes, setup)
    hands, bids, group = observation[notes.hands_at :], observation[notes.own_bids_at :], 0
    # Bids are charged at the end. A critic that forgot them in the race would make them seem free.
    cost = cost_of(setup, (bids[BURSTSHIP] + bids[CONTROLSHIP]) * GARNET_SCALE)
    for ship in range(SHIPS):
        for kind in range(KINDS):
            if hands[ship * KINDS + kind]:
                note_card(notes, setup, observation, ship, kind)
    for first in range(KINDS):
        for second in range(KINDS):
            if hands[first] and hands[KINDS + second] and group < GROUPS:
                actions[group, 0] = FIRST_PLAY + first * KINDS + second
                write_play(notes, setup, first, second, out[group])
                out[group, COST] = cost
                group += 1
    if group == 0:
        actions[0, 0] = setup.wait_action


@fast_kernel
def describe_set_up(
    notes: Notes, setup: Setup, observation: Floats, task: int, actions: Ints, out: Floats
) -> None:
    pools, bids = observation[notes.garnets_at :], observation[notes.own_bids_at :]
    unspent = int((pools[0] - bids[BURSTSHIP] - bids[CONTROLSHIP]) * GARNET_SCALE)
    richest_rival = max(max(pools[1], pools[2], pools[3]) * GARNET_SCALE, 1)
    most = min(max(unspent, 0), GROUPS - 1) if task < LIST_BURSTSHIP else 0
    for group in range(most + 1):
        bid = (group * unspent + most // 2) // max(most, 1)
        not_a_bid = SPOT_REST if task < READY else setup.wait_action
        actions[group, 0] = bid if task < LIST_BURSTSHIP else not_a_bid
        first = bids[BURSTSHIP] * GARNET_SCALE + bid * (task == BID_BURSTSHIP)
        second = bids[CONTROLSHIP] * GARNET_SCALE + bid * (task == BID_CONTROLSHIP)
        row = out[group]
        row[min(task, LIST_BURSTSHIP)] = 1
        row[3], row[4] = 2 * min(first / richest_rival, 2), 2 * min(second / richest_rival, 2)
        row[5], row[6] = first >= richest_rival, second >= richest_rival
        row[COST] = cost_of(setup, first + second)


@fast_kernel
def cost_of(setup: Setup, garnets: float) -> float:
    return 2 * min(garnets * setup.garnet_value, 5.0)


@fast_kernel
def note_turn(notes: Notes, setup: Setup) -> None:
    notes.noise = 1 + 1.2 * math.sqrt(notes.turns_left)
    notes.rivals_go_on = chance_that_no_rival_finishes(notes, setup)
    best, worst, total = -math.inf, math.inf, 0.0
    for racer in range(SHIPS, RACERS, SHIPS):
        prospect = max(notes.prospects[racer], notes.prospects[racer + 1])
        best, worst, total = max(best, prospect), min(worst, prospect), total + prospect
    notes.rivals[0], notes.rivals[1], notes.rivals[2] = best, total - best - worst, worst

    asteroids = in_the_sprint = 0
    for space in range(notes.lead_space, setup.finish):
        asteroids += notes.terrain[space] == ASTEROIDS
        in_the_sprint += notes.terrain[space] == ASTEROIDS and space >= setup.finish - 10
    out = notes.turn
    out[0], out[1], out[2] = 1, min(notes.turns_left / 4, 3) - 1, 1 / (1 + notes.turns_left)
    out[3], out[4], out[5] = 1 - notes.rivals_go_on, min(asteroids / 6, 3), in_the_sprint / 4


@fast_kernel
def note_card(notes: Notes, setup: Setup, observation: Floats, ship: int, kind: int) -> None:
    out, space = notes.described[ship, kind], notes.landings[ship, kind]
    clear(out)
    write_landing(notes, setup, ship, kind, out)
    write_company(notes, ship, space, out[LANDING:])
    notes.cards[ship, kind] -= 1
    notes.own_prospects[ship, kind] = prospect = space + stamina(notes, ship, notes.turns_left)
    write_reserves(notes, observation, ship, prospect, out[LANDING + COMPANY :])
    notes.cards[ship, kind] += 1
    for seat in range(1, SEATS):
        notes.passes[ship, kind, seat] = 1
        for rival in range(SHIPS * seat, SHIPS * (seat + 1)):
            notes.passes[ship, kind, seat] *= chance_behind(notes, rival, ship, space)


@fast_kernel
def write_landing(notes: Notes, setup: Setup, ship: int, kind: int, out: Floats) -> None:
    card, space = CARD_VALUES[ship, kind], notes.landings[ship, kind]
    out[0], out[1], out[2] = (
        (card - 5) / 2,
        (card + notes.spaces[ship] - space) / 2,
        kind == LOW_ENERGY,
    )
    out[3], out[4] = space >= setup.finish, soft_sign(setup.finish - space - 4, 6)
    out[5] = (LONGEST_MOVE - asteroid_limit(notes.terrain, space)) / 3
    out[6] = (notes.places[ship] - 4.5) / 3
    if notes.terrain[space] != OPEN:
        out[6 + notes.terrain[space]] = 1


@fast_kernel
def write_company(notes: Notes, ship: int, space: int, out: Floats) -> None:
    """The rivals expected on each space nearby, in the way and ahead; the chance of no shelter."""
    in_the_way, ahead, unsheltered = 0.0, 0.0, 1.0
    for rival in range(SHIPS, RACERS):
        shelters = 0.0
        for kind in range(KINDS):
            gap, chance = notes.landings[rival, kind] - space, notes.cruising[rival, kind]
            if -BEHIND_IN_SIGHT <= gap <= AHEAD_IN_SIGHT:
                out[3 + BEHIND_IN_SIGHT + gap] += chance
            in_the_way += chance * ((gap == 0) & (notes.places[rival] < notes.places[ship]))
            ahead += chance * (gap > 0)
            shelters += chance * ((gap == 1) | (gap == 2))
        unsheltered *= 1 - shelters
    out[0] = in_the_way * (1 + (notes.terrain[space] == SOLAR_SYSTEM))
    out[1], out[2] = ahead / 2 - 1.5, 2 * unsheltered


@fast_kernel
def write_reserves(
    notes: Notes, observation: Floats, ship: int, prospect: float, out: Floats
) -> None:
    """All the cards that are left to the ship, and those that it draws before the next shuffle."""
    out[0], out[1] = notes.cards[ship, HIGHEST] - 1, notes.cards[ship, LOW_ENERGY] / 2
    out[2] = mean_card(notes, ship) - 4.5
    out[3] = max((count_cards(notes, ship) - notes.turns_left) / 3 - 1, -4)
    for rank in range(SEATS - 1):
        out[4 + rank] = 1.5 * soft_sign(prospect - notes.rivals[rank], 2 * notes.noise)
    deck, count, excess = observation[notes.decks_at + ship * KINDS :], 0.0, 0.0
    for kind in range(KINDS):
        count += deck[kind] * PILE_SCALE
        excess += deck[kind] * PILE_SCALE * (CARD_VALUES[ship, kind] - 4.5)
    out[7], out[8], out[9] = count / 4 - 1, excess / max(count, 1) / 2, deck[HIGHEST] * PILE_SCALE


@fast_kernel
def write_play(notes: Notes, setup: Setup, first: int, second: int, out: Floats) -> None:
    for index in range(TURN):
        out[BID + index] = notes.turn[index]
    write_pair(notes, setup, first, second, out[BID + TURN :])
    for index in range(CARD):
        out[CARDS + index] = notes.described[BURSTSHIP, first, index]
        out[CARDS + CARD + index] = notes.described[CONTROLSHIP, second, index]


@fast_kernel
def write_pair(notes: Notes, setup: Setup, first: int, second: int, out: Floats) -> None:
    """How the better ship stands, the chances to be first and last, and the gap between the two."""
    prospects = notes.own_prospects[BURSTSHIP, first], notes.own_prospects[CONTROLSHIP, second]
    for rank in range(SEATS - 1):
        out[rank] = 1.5 * soft_sign(max(prospects) - notes.rivals[rank], notes.noise)
    out[3] = 1.5 * soft_sign(prospects[0] - prospects[1], 4)

    leads = trails = 1.0
    for seat in range(1, SEATS):
        passes = max(notes.passes[BURSTSHIP, first, seat], notes.passes[CONTROLSHIP, second, seat])
        leads, trails = leads * passes, trails * (1 - passes)
    spaces = notes.landings[BURSTSHIP, first], notes.landings[CONTROLSHIP, second]
    finishes = max(spaces) >= setup.finish
    ends = 1.0 if finishes else 1 - notes.rivals_go_on
    out[4], out[5], out[6], out[7], out[8] = (
        leads,
        trails,
        ends,
        2 * leads * finishes,
        2 * trails * ends,
    )
    if abs(spaces[0] - spaces[1]) <= 2:
        out[11 + spaces[0] - spaces[1]] = 1


PLAYS = Features(describe=describe, notes=Notes, size=CARDS + SHIPS * CARD, groups=GROUPS)
