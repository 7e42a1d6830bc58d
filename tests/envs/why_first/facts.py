"""What the contract suite needs to know of Why First?."""

import numpy as np

from tests.support import one_hot

OPTION_SETS = {
    "leo": {"num_players": 2},
    "largest": {"num_players": 6, "stages": 10, "deck": [*range(-9, 0), *range(1, 10)] * 3},
    "whole_deck_dealt": {"num_players": 2, "stages": 2, "deck": [9, -9, 8, -8, 7, 2, 1] * 2},
    "tiny2": {"preset": "tiny2"},
    "tiny3": {"preset": "tiny3"},
    "short_hands": {"num_players": 2, "stages": 3, "hand_size": 4, "start_totals": [-12, 16, 3]},
}
PPO_FITS = [{"num_players": players} for players in range(2, 7)]


def known_to(position, seat):
    public = {key: position[key] for key in ("stage", "figures", "totals", "played")}
    return public | {"hand": position["hands"][seat]}


def seat_sees(game, position, seat):
    known = known_to(position, seat)
    return _public(game, known, seat) | {
        "seat": one_hot(seat, game.num_players),
        "hand": _counts(game, known["hand"]),
    }


def critic_sees(game, position):
    fields = _public(game, known_to(position, 0), 0)
    fields["hands"] = [_counts(game, hand) for hand in position["hands"]]
    if "leo_cards" in position:
        fields["leo_cards"] = [*position["leo_cards"], 0, 0, 0, 0][: game.options["hand_size"] - 1]
    return fields


def _counts(game, hand):
    return [hand.count(value) for value in sorted(set(game.options["deck"]))]


def _standings(values):
    return [one_hot(min(len({v for v in values if v > value}), 2), 3) for value in values]


def _public(game, known, seat):
    rounds = game.options["hand_size"]
    players, rounds_played = game.num_players, rounds - len(known["hand"])
    order = [(seat + offset) % players for offset in range(players)] + [2] * (players == 2)
    figures = [known["figures"][figure] for figure in order]
    totals = [known["totals"][figure] for figure in order]
    played = np.zeros((rounds, len(order), len(order)))
    for past_round, moves in enumerate(known["played"], start=0 if rounds_played else rounds - 1):
        for figure, move in enumerate(moves):
            card, target = move.replace("leo", "2").split(" on ")
            played[past_round, order.index(figure), order.index(int(target))] = int(card)
    return {
        "stage": [known["stage"]],
        "last_stage": [known["stage"] == game.options["stages"]],
        "round": one_hot(rounds_played, rounds),
        "figures": figures,
        "figure_standings": _standings(figures),
        "totals": totals,
        "total_standings": _standings(totals),
        "played": played,
    }
