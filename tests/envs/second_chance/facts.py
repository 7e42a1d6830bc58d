"""What the contract suite needs to know of Second Chance."""

import numpy as np

from tests.support import one_hot

OPTION_SETS = {
    "solo": {"num_players": 1},
    "grids_fill_up": {"num_players": 2, "deck": ["#"] * 70 + ["##", "#/#"] * 15, "sheets": 1},
    "cards_run_out": {
        "num_players": 6,
        "deck": ["#####/#####/#####/#####/#####", "####/####", "#.#/###", "##/#./##"] * 4,
        "starting_tiles": ["#", "#", "##", "#.#/###", "#####/#...#/#####", "../.#"],
    },
}
PPO_FITS = [{}, {"num_players": 1}]


def known_to(position, seat):
    return position | {"deck": sorted(position["deck"])}


def seat_sees(game, position, seat):
    seats = [(seat + offset) % game.num_players for offset in range(game.num_players)]
    grids = np.array([[[*row] for row in position["grids"][other]] for other in seats]) == "#"
    ones = [position["ones"][other] for other in seats]
    slots = _slots(position, seat)
    tiles = np.zeros((2, 5, 5))
    for tile, card in zip(tiles, slots, strict=True):
        cells = _cells(card or ".")
        tile[: cells.shape[0], : cells.shape[1]] = cells
    largest = max(shape.count("#") for shape in game.shapes)

    def numbers(cards):
        return [-1 if card is None else game.shapes.index(card) for card in cards]

    def squares(move):
        named = [9 * int(row) - 9 + "abcdefghi".index(column) for column, row in move.split()]
        return named + [-1] * (largest - len(named))

    fields = {
        "seat": one_hot(seat, game.num_players),
        "phase": one_hot(["start", "place", "second_chance"].index(position["phase"]), 3),
        "slots": numbers(slots),
        "tiles": tiles,
        "grids": grids,
        "empty": 81 - grids.sum(axis=(1, 2)) - ones,
        "out": [position["out"][other] for other in seats],
        "ones": ones,
        "own_cards": numbers(position["own_cards"][other] for other in seats),
        "last_squares": [squares(position["last_moves"][other] or "") for other in seats],
        "revealed": numbers(position["revealed"] or [None, None]),
        "deck": [position["deck"].count(card) for card in dict.fromkeys(game.options["deck"])],
    }
    if game.num_players == 1:
        past = position["past_empty"]
        fields["sheet"] = [len(past) + 1]
        fields["past_empty"] = past + [0] * (game.options["sheets"] - len(past))
    return fields


def critic_sees(game, position):
    return seat_sees(game, position, 0)


def _cells(spelling):
    cells = np.array([[*row] for row in spelling.split("/")]) == "#"
    return cells[cells.any(axis=1)][:, cells.any(axis=0)]


def _slots(position, seat):
    if position["out"][seat]:
        return [None, None]
    if position["phase"] != "place":
        return [position["own_cards"][seat], None]
    first, second = position["revealed"]
    turned = [np.rot90(side, k) for side in (_cells(first), _cells(first).T) for k in range(4)]
    return [first, None if any(np.array_equal(way, _cells(second)) for way in turned) else second]
