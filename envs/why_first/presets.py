"""Small games, for exact exploitability. Leo on 16 stays first, so the higher player wins."""

from runnerup.base.arrays import Json

_PRINTED_COUNTS = {-4: 1, -3: 3, -2: 4, -1: 5, 1: 6, 2: 5, 3: 4, 4: 3, 5: 1}
PRINTED_DECK = [value for value, count in _PRINTED_COUNTS.items() for _ in range(count)]


def _preset(num_players: int, hand_size: int, deck: list[int]) -> Json:
    return {
        "num_players": num_players,
        "stages": 1,
        "deck": sorted(deck),
        "hand_size": hand_size,
        "start_totals": [0, 0, 16 if num_players == 2 else 0],
    }


PRESETS = {
    "tiny2": _preset(2, 3, [-1, 2] * 4),
    "tiny3": _preset(3, 2, [-2, 1, 3] * 2),
    "small2": _preset(2, 4, [-1, 1, 2] * 5),
    "small3": _preset(3, 3, [-2, -1, 1, 2, 3] * 3),
    "printed2": _preset(2, 3, PRINTED_DECK),
}
