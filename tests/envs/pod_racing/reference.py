"""Pod Racing in plain Python, written from the rules alone, over positions and move names.

The model rolls no dice. Where chance has a say, it reads the outcome from `seen`, the engine's
next position, and asserts that the rules allow it.
"""

from collections import Counter
from copy import deepcopy
from fractions import Fraction
from itertools import product

SEATS, RACERS, SPOTS = range(4), range(8), range(1, 11)
DECKS = [[2, 3, 3, 4, 4, 5, 5, 5, 6, 9, 9], [3, 3, 4, 4, 5, 5, 5, 6, 6, 7, 7]] * 4
GRID_SPACES, HAND_SIZE, LOW_ENERGY, PRIZE = 5, 3, 2, 5


def is_over(position):
    return any(space >= GRID_SPACES + len(position["track"]) for space in position["spaces"])


def legal_moves(position):
    """The move names of each seat that must act."""
    if is_over(position):
        return {}
    moves_of = setup_moves if position["phase"] == "setup" else race_moves
    return {seat: sorted(moves) for seat in SEATS if (moves := moves_of(position, seat))}


def step(position, moves, seen):
    position = deepcopy(position)
    if position["phase"] == "race":
        play_turn(position, moves)
    else:
        for seat, move in moves.items():
            play_setup_move(position, seat, move)
        if any(setup_moves(position, seat) for seat in SEATS):
            return position
        set_grid(position, seen)
    if not is_over(position):
        for racer in RACERS:
            draw(position, racer, seen)
    return position


# Set-up


def open_list(position, seat):
    both = position["lists"][2 * seat : 2 * seat + 2]
    return next((spots for spots in both if len(spots) < len(SPOTS)), None)


def setup_moves(position, seat):
    bids, spots = position["bids"][seat], open_list(position, seat)
    if len(bids) < 2:
        return {f"bid {bid}" for bid in range(position["garnets"][seat] - sum(bids) + 1)}
    if spots is None:
        return set()
    return {"spot rest"} | {f"spot {spot}" for spot in SPOTS if spot not in spots}


def play_setup_move(position, seat, move):
    verb, choice = move.split()
    if verb == "bid":
        position["bids"][seat].append(int(choice))
        return
    spots = open_list(position, seat)
    if choice != "rest":
        spots.append(int(choice))
    if choice == "rest" or len(spots) == len(SPOTS) - 1:
        spots += [spot for spot in SPOTS if spot not in spots]


def priority(position, racer):
    bid, pool = position["bids"][racer // 2][racer % 2], position["garnets"][racer // 2]
    return bid, Fraction(bid, pool) if pool else 0


def possible_grids(position, served=(), spots=()):
    """Each way in which the lots can fall, as a mapping from racers to spots."""
    waiting = [racer for racer in RACERS if racer not in served]
    if not waiting:
        yield dict(zip(served, spots, strict=True))
        return
    best = max(priority(position, racer) for racer in waiting)
    tied = [racer for racer in waiting if priority(position, racer) == best]
    for racer in tied:
        yields_to_own_burstship = racer % 2 == 1 and racer - 1 in tied
        if not yields_to_own_burstship:
            spot = next(spot for spot in position["lists"][racer] if spot not in spots)
            yield from possible_grids(position, (*served, racer), (*spots, spot))


def set_grid(position, seen):
    line_ups = (
        ([4 - (grid[racer] - 1) // 2 for racer in RACERS], sorted(RACERS, key=grid.get))
        for grid in possible_grids(position)
    )
    assert (seen["spaces"], seen["order"]) in line_ups
    position.update(phase="race", spaces=seen["spaces"], order=seen["order"])
    for seat in SEATS:
        position["garnets"][seat] -= sum(position["bids"][seat])
    del position["lists"]


# A turn


def race_moves(position, seat):
    pairs = product(*position["hands"][2 * seat : 2 * seat + 2])
    return {f"play {burst} {control}" for burst, control in pairs}


def draw(position, racer, seen):
    deck, discards = position["decks"][racer], position["discards"][racer]
    if len(deck) < HAND_SIZE and discards:
        drawn_anew = Counter(seen["hands"][racer]) - Counter(deck)
        shuffled = [*drawn_anew.elements(), *seen["decks"][racer]]
        assert sorted(shuffled) == sorted(discards)
        deck, discards = deck + shuffled, []
    position["hands"][racer] = sorted(deck[:HAND_SIZE]) or [LOW_ENERGY]
    position["decks"][racer], position["discards"][racer] = deck[HAND_SIZE:], sorted(discards)


def terrain(position, space):
    letter = space - GRID_SPACES
    return position["track"][letter] if 0 <= letter < len(position["track"]) else "."


def racers_on(position, space):
    return [racer for racer in position["order"] if position["spaces"][racer] == space]


def distance(position, start, card):
    if terrain(position, start) == "F":
        card = max(card, 4)
    if terrain(position, start) == "A":
        return min(card, 5)
    for ahead in range(1, card + 1):
        if terrain(position, start + ahead) == "A":
            return min(card, max(5, ahead))
    return card


def advance(position, racer, steps):
    """Land on the farthest space with room, behind whoever is there already."""
    spaces, order = position["spaces"], position["order"]
    for space in range(spaces[racer] + steps, spaces[racer], -1):
        if spaces.count(space) < (1 if terrain(position, space) == "O" else 2):
            spaces[racer] = space
            order.remove(racer)
            order.insert(sum(spaces[other] >= space for other in order), racer)
            return


def lead_spaces(position):
    """The lead space of each pack, rearmost first."""
    return sorted({space for space in position["spaces"] if space + 1 not in position["spaces"]})


def take_low_energy(position, space):
    for racer in racers_on(position, space):
        position["discards"][racer].append(LOW_ENERGY)


def chase(position, lead):
    """Move up the pack with this lead space, if it may."""
    next_pack = min(space for space in position["spaces"] if space > lead)
    gap, in_stands = next_pack - lead - 1, terrain(position, lead) == "S"
    if gap > (2 if in_stands else 1):
        return
    if any(terrain(position, space) in "AF" for space in range(lead, next_pack + 1)):
        return
    if in_stands:
        take_low_energy(position, lead)
    movers, space = [], lead
    while racers_on(position, space) and terrain(position, space) not in "AF":
        movers += racers_on(position, space)
        space -= 1
    for racer in movers:
        advance(position, racer, gap)


def play_turn(position, moves):
    cards = [int(card) for seat in SEATS for card in moves[seat].split()[1:]]
    for racer in list(position["order"]):
        position["hands"][racer].remove(cards[racer])
        position["discards"][racer] += position["hands"][racer]
        position["hands"][racer] = []
        advance(position, racer, distance(position, position["spaces"][racer], cards[racer]))
    # A chase never shifts the lead space of a pack ahead, so a joined pack comes up in its turn.
    for lead in lead_spaces(position)[:-1]:
        chase(position, lead)
    for lead in lead_spaces(position):
        take_low_energy(position, lead)
    position["discards"] = [sorted(discards) for discards in position["discards"]]


# The outcome


def scores(position):
    return [max(position["spaces"][2 * seat : 2 * seat + 2], default=0) for seat in SEATS]


def result(options, position):
    owners = [racer // 2 for racer in position["order"]]
    token, candidate = owners[0], max(SEATS, key=owners.index)
    garnets = [position["garnets"][seat] + PRIZE * (seat == token) for seat in SEATS]
    gains = [garnets[seat] - options["garnets"][seat] for seat in SEATS]
    return {
        "winners": [token],
        "returns": [
            (seat == token) - (seat == candidate) + options["garnet_value"] * gains[seat]
            for seat in SEATS
        ],
        "token": token,
        "candidate": candidate,
        "garnets": garnets,
        "placings": position["order"],
    }
