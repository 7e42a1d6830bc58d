"""What the contract suite needs to know of First to Reverse."""

from tests.support import one_hot

OPTION_SETS = {
    "reroll": {"reroll": True},
    "cramped": {"turnarounds": [5, 7, 6, 13], "reroll": True},
    "longest": {"turnarounds": [100] * 4},
}
PPO_FITS = [{}, {"reroll": True}]


def known_to(position, seat):
    return position


def seat_sees(game, position, seat):
    pawns = [(seat + offset) % 4 for offset in range(4)]
    mover, spaces, finished = position["to_move"], position["spaces"], position["finished"]
    landing = spaces[mover] + position["roll"] * (-1 if position["returning"] else 1)
    if not position["returning"] and landing > game.options["turnarounds"][mover]:
        landing = 2 * game.options["turnarounds"][mover] - landing
    return {
        "seat": one_hot(seat, 4),
        "spaces": [spaces[pawn] for pawn in pawns],
        "places": [finished.index(pawn) + 1 if pawn in finished else 0 for pawn in pawns],
        "to_move": one_hot(pawns.index(mover), 4),
        "returning": [position["returning"]],
        "roll": [position["roll"]],
        "rerolled": [position["rerolled"]],
        "landing": [max(landing, 0)],
        "blocked": [landing > 0 and landing in spaces[:mover] + spaces[mover + 1 :]],
    }


def critic_sees(game, position):
    return seat_sees(game, position, 0)
