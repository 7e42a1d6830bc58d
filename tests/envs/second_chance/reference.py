"""Second Chance in plain Python, written from the rules alone, over positions and move names.

The model shuffles nothing. When a solo sheet ends, it reads the next deal from `seen`, the
engine's next position, and asserts that the rules allow it.
"""

from collections import Counter
from copy import deepcopy
from functools import cache
from itertools import product

SIDE, CENTRE, COLUMNS, SOLO_TARGET = 9, (4, 4), "abcdefghi", 10


def squares_of(rows):
    return {(y, x) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#"}


def rows_of(squares):
    return ["".join(".#"[(y, x) in squares] for x in range(SIDE)) for y in range(SIDE)]


@cache
def placements(shape):
    """Each way to draw a shape on an empty grid: its squares, by move name."""
    rows, found = shape.split("/"), {}
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        corners = product(range(SIDE - len(rows) + 1), range(SIDE - len(rows[0]) + 1))
        for (top, left), side_up in product(corners, (rows, rows[::-1])):
            squares = {(top + y, left + x) for y, x in squares_of(side_up)}
            found[" ".join(f"{COLUMNS[x]}{y + 1}" for y, x in sorted(squares))] = squares
    return found


def seats(position):
    return range(len(position["grids"]))


def moves_of(position, seat):
    """What a seat can draw in this phase: the squares, by move name."""
    if position["out"][seat]:
        return {}
    phase, filled = position["phase"], squares_of(position["grids"][seat])
    cards = position["revealed"] if phase == "place" else [position["own_cards"][seat]]
    return {
        name: squares
        for card in filter(None, cards)
        for name, squares in placements(card).items()
        if filled.isdisjoint(squares) and (phase != "start" or CENTRE in squares)
    }


def legal_moves(position):
    """The move names of each seat that must act."""
    return {seat: sorted(moves) for seat in seats(position) if (moves := moves_of(position, seat))}


def empty_squares(position):
    return [
        "".join(grid).count(".") - one
        for grid, one in zip(position["grids"], position["ones"], strict=True)
    ]


def drop_out(position, leavers):
    earns_a_one = len(position["grids"]) > 1 and not any(position["out"])
    for seat in leavers:
        position["out"][seat], position["ones"][seat] = True, earns_a_one


def play_phase(position, moves):
    """Draw the moves and turn up the next cards. Returns why the sheet ends, if it does."""
    playing = [seat for seat in seats(position) if not position["out"][seat]]
    stuck = [seat for seat in playing if seat not in moves]
    for seat, move in moves.items():
        squares = squares_of(position["grids"][seat]) | moves_of(position, seat)[move]
        position["grids"][seat] = rows_of(squares)
    if position["phase"] == "second_chance":
        drop_out(position, [seat for seat in stuck if position["own_cards"][seat]])

    if 0 in empty_squares(position):
        return "a full grid"
    if all(position["out"]):
        return "everyone is out"
    deck, position["own_cards"] = position["deck"], [None for _ in seats(position)]
    if position["phase"] == "place" and stuck:
        if len(deck) < len(stuck):
            return "too few cards for the second chances"
        position["phase"] = "second_chance"
        for seat in stuck:
            position["own_cards"][seat] = deck.pop(0)
    else:
        if len(deck) < 2:
            return "too few cards for a round"
        position.update(phase="place", revealed=deck[:2], deck=deck[2:])
    return None


def new_sheet(options, past_empty, seen):
    players = options["num_players"]
    assert Counter(seen["own_cards"]) <= Counter(options["starting_tiles"])
    assert sorted(seen["deck"]) == sorted(options["deck"])
    return {
        "phase": "start",
        "grids": [rows_of(set())] * players,
        "revealed": [],
        "own_cards": seen["own_cards"],
        "deck": seen["deck"],
        "out": [False] * players,
        "ones": [False] * players,
        "past_empty": past_empty,
    }


def step(options, position, moves, seen):
    """The next position in which a seat has a move, the rewards, and whether the game is over."""
    position = deepcopy(position)
    ending = play_phase(position, moves)
    while not ending and not legal_moves(position):
        ending = play_phase(position, {})
    if not ending:
        return position, [0] * options["num_players"], False
    if options["num_players"] > 1:
        return position, result(position)["returns"], True
    sheets = position["past_empty"] + empty_squares(position)
    if len(sheets) == options["sheets"]:
        return position, [-sheets[-1]], True
    return new_sheet(options, sheets, seen), [-sheets[-1]], False


def scores(position):
    earlier = sum(SIDE**2 - empty for empty in position["past_empty"])
    return [earlier + SIDE**2 - empty for empty in empty_squares(position)]


def result(position):
    empty, ones = empty_squares(position), position["ones"]
    if len(empty) == 1:
        total = sum(position["past_empty"] + empty)
        winners, returns = [0] if total < SOLO_TARGET else [], [-total]
    else:
        winners = [seat for seat in seats(position) if empty[seat] == min(empty)]
        if min(empty) > 0:
            winners = [seat for seat in winners if ones[seat]] or winners
        returns = [(seat in winners) / len(winners) for seat in seats(position)]
    return {
        "winners": winners,
        "returns": returns,
        "empty": empty,
        "ones": ones,
        "past_empty": position["past_empty"],
    }
