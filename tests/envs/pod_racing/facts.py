"""What the contract suite needs to know of Pod Racing."""

from tests.support import one_hot

OPTION_SETS = {
    "random_track": {"track": "random", "garnets": [0, 50, 3, 3], "garnet_value": 0.5},
    "shortest": {"track": "SOFAOS.OOS", "garnets": [0, 0, 0, 0]},
    "longest": {"track": "SSSOOO.FFAAA..SS.O.S" * 10},
}
PPO_FITS = [{}, {"track": "random"}, {"track": "deep_space"}, {"track": "AFSO." * 10}]
VALUES = [[2, 3, 4, 5, 6, 9], [2, 3, 4, 5, 6, 7]]
PUBLIC = ["phase", "track", "garnets", "spaces", "order"]
HISTORY = ["last_cards", "last_low_energy", "known_discards", "setup_steps", "history"]


def known_to(position, seat):
    own, racing = slice(2 * seat, 2 * seat + 2), position["phase"] == "race"
    piles = zip(position["hands"], position["decks"], position["discards"], strict=True)
    return {key: position.get(key) for key in PUBLIC + HISTORY} | {
        "cards_left": [sorted(hand + deck + discards) for hand, deck, discards in piles],
        "bids": position["bids"] if racing else None,
        "own_bids": position["bids"][seat],
        "lists": position.get("lists", [[]] * 8)[own],
        "hands": position["hands"][own],
        "decks": [sorted(deck) for deck in position["decks"][own]],
        "discards": position["discards"][own],
    }


def seat_sees(game, position, seat):
    known = known_to(position, seat)
    fields = {"seat": one_hot(seat, 4), **_private(known), **_public(known, seat)}
    if known["phase"] == "setup":
        return fields | {"reach": 0, "gaps": 0, "terrain_ahead": 0}
    road, spaces = "....." + known["track"] + "." * 30, fields["spaces"]
    return fields | {
        "reach": [
            [_reach(road[spaces[ship] :], card) * (card in hand) for card in VALUES[ship]]
            for ship, hand in enumerate(known["hands"])
        ],
        "gaps": [[space - own for space in spaces] for own in spaces[:2]],
        "terrain_ahead": [
            [[letter == region for region in "AFSO"] for letter in road[own : own + 14]]
            for own in spaces[:2]
        ],
    }


def critic_sees(game, position):
    seats = [_private(known_to(position, seat)) for seat in range(4)]
    joined = {key: [row for fields in seats for row in fields[key]] for key in seats[0]}
    tasks = {"task": [fields["task"] for fields in seats]}
    return joined | tasks | _public(known_to(position, 0), 0)


def _reach(road, card):
    card = max(card, 4) if road[0] == "F" else card
    return min(card, max(5, road.index("A"))) if "A" in road else card


def _counts(piles):
    return [[pile.count(card) for card in VALUES[racer % 2]] for racer, pile in enumerate(piles)]


def _private(known):
    tasks_done = len(known["own_bids"]) + sum(len(spots) == 10 for spots in known["lists"])
    return {
        "task": one_hot(5 if known["phase"] == "race" else tasks_done, 6),
        "own_bids": [*known["own_bids"], 0, 0][:2],
        "lists": [
            [spots.index(spot) + 1 if spot in spots else 0 for spot in range(1, 11)]
            for spots in known["lists"]
        ],
        **{pile: _counts(known[pile]) for pile in ("hands", "decks", "discards")},
    }


def _public(known, seat):
    def by_racer(values):
        return values[2 * seat :] + values[: 2 * seat] if values else [0] * 8

    return {
        "garnets": known["garnets"][seat:] + known["garnets"][:seat],
        "bids": by_racer([bid for bids in known["bids"] or [] for bid in bids]),
        "places": by_racer([known["order"].index(racer) + 1 for racer in sorted(known["order"])]),
        **{key: by_racer(known[key]) for key in ("spaces", "last_cards", "last_low_energy")},
        "cards_left": _counts(by_racer(known["cards_left"])),
        "track": [".AFSO".index(letter) for letter in known["track"]],
    }
