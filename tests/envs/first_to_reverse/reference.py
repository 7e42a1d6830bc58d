"""First to Reverse in plain Python, written from the rules alone, over positions and move names."""

from copy import deepcopy

SEATS = range(4)
ROLLS = [range(1, 4), range(1, 7), range(2, 10), range(2, 13)]


def is_over(position):
    return len(position["finished"]) == len(SEATS)


def legal_moves(options, position):
    """The move names of each seat that must act."""
    if is_over(position):
        return {}
    may_reroll = options["reroll"] and not position["rerolled"]
    return {position["to_move"]: ["move", "reroll"] if may_reroll else ["move"]}


def move_pawn(position, turnaround):
    seat, spaces, roll = position["to_move"], position["spaces"], position["roll"]
    returning = position["returning"]
    target = spaces[seat] - roll if returning else spaces[seat] + roll
    if not returning and target >= turnaround:
        returning, target = True, turnaround - (target - turnaround)
    if target <= 0:
        position["finished"].append(seat)
    elif any(spaces[other] == target for other in SEATS if other != seat):
        return
    spaces[seat], position["returning"] = max(target, 0), returning


def step(options, position, move, next_roll):
    """The position after a move, given what the dice show next."""
    position, seat = deepcopy(position), position["to_move"]
    position["rerolled"] = move == "reroll"
    if move == "move":
        move_pawn(position, options["turnarounds"][seat])
        if is_over(position):
            return {key: position[key] for key in ("spaces", "returning", "finished")}
        in_turn = [(seat + later) % 4 for later in (1, 2, 3, 4)]
        position["to_move"] = next(one for one in in_turn if one not in position["finished"])
    assert next_roll in ROLLS[position["to_move"]]
    return position | {"roll": next_roll}


def scores(position):
    return [-space for space in position["spaces"]]


def result(position):
    finished = position["finished"]
    return {
        "winners": finished[:1],
        "returns": [float(seat == finished[0]) for seat in SEATS],
        "places": [finished.index(seat) + 1 for seat in SEATS],
    }
