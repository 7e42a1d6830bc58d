"""Pod Racing as JSON."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.envs.pod_racing import tracks
from runnerup.envs.pod_racing.table import (
    CARD_VALUES,
    GRID_SPACES,
    HAND_SIZE,
    KINDS,
    LONGEST_MOVE,
    LOW_ENERGY,
    MOST_CARDS,
    MOST_TURNS,
    PRINTED_DECKS,
    RACE,
    RACERS,
    READY,
    SEATS,
    SHIPS,
    SOLAR_SYSTEM,
    SPOTS,
    TERRAIN_LETTERS,
    Setup,
    Table,
)

_Position = Mapping[str, Any]
_KEYS = ["phase", "track", "garnets", "spaces", "order", "hands", "decks", "discards"]
_SET_UP_KEYS = ["bids", "lists", "setup_steps"]
_HISTORY_KEYS = ["last_cards", "last_low_energy", "known_discards"]


def describe(table: Table, setup: Setup) -> Json:
    racing = table.tasks[0] == RACE
    values = [CARD_VALUES[racer % SHIPS] for racer in range(RACERS)]
    position = {
        "phase": "race" if racing else "setup",
        "track": "".join(TERRAIN_LETTERS[t] for t in table.terrain[GRID_SPACES : setup.finish]),
        "garnets": table.garnets.tolist(),
        "spaces": table.spaces.tolist() if racing else [],
        "order": table.order.tolist() if racing else [],
        "hands": [values[racer].repeat(table.hands[racer]).tolist() for racer in range(RACERS)],
        "decks": [
            values[racer][table.decks[racer, : table.deck_sizes[racer]]][::-1].tolist()
            for racer in range(RACERS)
        ],
        "discards": [
            values[racer].repeat(table.discards[racer]).tolist() for racer in range(RACERS)
        ],
        "bids": [
            bids[:task].tolist()
            for bids, task in zip(table.bids.reshape(SEATS, SHIPS), table.tasks, strict=True)
        ],
    }
    if racing:
        position |= {key: getattr(table, key).tolist() for key in _HISTORY_KEYS}
        turns = [_turns_of(table, racer) for racer in range(RACERS)]
        return position | ({"history": turns} if any(turns) else {})
    lists = [
        [spots.index(place) + 1 for place in sorted(spots) if place]
        for spots in table.priorities.tolist()
    ]
    return position | {"lists": lists, "setup_steps": int(table.setup_steps)}


def _turns_of(table: Table, racer: int) -> Json | None:
    taken, kinds = np.divmod(table.history[: table.num_turns[racer], racer], KINDS)
    turns = {
        "first_piles": table.first_piles[racer].tolist(),
        "played": CARD_VALUES[racer % SHIPS, kinds].tolist(),
        "low_energy": taken.tolist(),
    }
    return turns if len(kinds) else None


def load(table: Table, setup: Setup, given: object) -> None:
    position = checks.keys("position", given, _KEYS, [*_SET_UP_KEYS, *_HISTORY_KEYS, "history"])
    racing = checks.named("phase", position["phase"], ["setup", "race"]) == "race"
    length = setup.finish - GRID_SPACES
    tracks.write_letters(tracks.checked_letters(position["track"], length, length), table.terrain)
    for seat, left in enumerate(checks.items("garnets", position["garnets"], SEATS)):
        table.garnets[seat] = checks.integer(f"garnets[{seat}]", left, 0, int(setup.pools[seat]))

    if racing:
        checks.keys("a race's position", position, _KEYS, ["bids", *_HISTORY_KEYS, "history"])
        _load_racers(table, setup, position)
        is_over = table.spaces.max() >= setup.finish
        _load_cards(table, position, 0 if is_over else 1, HAND_SIZE)
        _load_history(table, setup, position)
    else:
        checks.keys("a set-up's position", position, [*_KEYS, *_SET_UP_KEYS])
        for key in ("spaces", "order"):
            checks.items(f"{key}, before the grid is set,", position[key], 0)
        _load_cards(table, position, 0, 0)
        _load_set_up(table, position)


def _load_racers(table: Table, setup: Setup, position: _Position) -> None:
    farthest = setup.finish - 1 + LONGEST_MOVE
    spaces = checks.integers("spaces", position["spaces"], 0, farthest, RACERS)
    for space, count in Counter(spaces).items():
        if count > (1 if table.terrain[space] == SOLAR_SYSTEM else 2):
            raise ValueError(f"spaces has {count} racers on {space}, which has no room for them")
    order = checks.integers("order", position["order"], 0, RACERS - 1, RACERS)
    if len(set(order)) < RACERS or [spaces[racer] for racer in order] != sorted(spaces)[::-1]:
        raise ValueError(f"order must list each racer once, leader first, not {order}")
    table.spaces[:], table.order[:], table.tasks[:] = spaces, order, RACE


def _load_cards(table: Table, position: _Position, fewest_in_hand: int, most_in_hand: int) -> None:
    for racer in range(RACERS):
        hand = _kinds(position, "hands", racer, fewest_in_hand, most_in_hand)
        deck = _kinds(position, "decks", racer, 0, MOST_CARDS)
        discards = _kinds(position, "discards", racer, 0, MOST_CARDS)
        cards = f"racer {racer}'s cards in hands, decks and discards"
        checks.items(cards, hand + deck + discards, 0, MOST_CARDS)
        for kind, count in Counter(hand + deck + discards).items():
            if kind != LOW_ENERGY and count > (printed := PRINTED_DECKS[racer % SHIPS, kind]):
                value = CARD_VALUES[racer % SHIPS, kind]
                raise ValueError(f"{cards} have {count} of {value}, but its ship has {printed}")
        for pile, kinds in [(table.hands, hand), (table.in_deck, deck), (table.discards, discards)]:
            pile[racer] = [kinds.count(kind) for kind in range(KINDS)]
        table.decks[racer, : len(deck)] = deck[::-1]
        table.deck_sizes[racer] = len(deck)


def _kinds(position: _Position, key: str, racer: int, fewest: int, most: int) -> list[int]:
    name, given = f"{key}[{racer}]", checks.items(key, position[key], RACERS)[racer]
    cards = checks.integers(name, given, 0, LONGEST_MOVE, fewest, most)
    return [_kind_of(name, racer, card) for card in cards]


def _kind_of(name: str, racer: int, card: int) -> int:
    values: list[int] = CARD_VALUES[racer % SHIPS].tolist()
    if card not in values:
        raise ValueError(f"{name} has a {card}, but that racer's cards are {values}")
    return values.index(card)


def _load_history(table: Table, setup: Setup, position: _Position) -> None:
    for seat, bids in enumerate(
        checks.items("bids", position.get("bids", [[0, 0]] * SEATS), SEATS)
    ):
        _load_bids(table, seat, bids, int(setup.pools[seat]), fewest=SHIPS)
    for key, highest in zip(_HISTORY_KEYS, [LONGEST_MOVE, 1, MOST_CARDS], strict=True):
        given = position.get(key, [0] * RACERS)
        getattr(table, key)[:] = checks.integers(key, given, 0, highest, RACERS)
    for racer in np.flatnonzero(table.last_cards).tolist():
        _kind_of(f"last_cards[{racer}]", racer, int(table.last_cards[racer]))
    if (table.known_discards > table.discards[:, LOW_ENERGY]).any():
        raise ValueError("known_discards counts more low-energy cards than discards has")
    history = checks.items("history", position.get("history", [None] * RACERS), RACERS)
    for racer, turns in enumerate(history):
        if turns is not None:
            _load_turns(table, racer, turns)


def _load_turns(table: Table, racer: int, given: object) -> None:
    name = f"history[{racer}]"
    turns = checks.keys(name, given, ["first_piles", "played", "low_energy"])
    piles = checks.integers(f"{name}.first_piles", turns["first_piles"], 0, MOST_CARDS, 3)
    checks.integer(f"{name}'s first hand", piles[0], 1, HAND_SIZE)
    played = checks.integers(f"{name}.played", turns["played"], 0, LONGEST_MOVE, 1, MOST_TURNS)
    taken = checks.integers(f"{name}.low_energy", turns["low_energy"], 0, 1, len(played))
    kinds = [_kind_of(f"{name}.played", racer, card) for card in played]
    table.first_piles[racer], table.num_turns[racer] = piles, len(played)
    table.history[: len(played), racer] = KINDS * np.array(taken) + kinds


def _load_bids(table: Table, seat: int, given: object, pool: int, fewest: int) -> int:
    bids = checks.integers(f"bids[{seat}]", given, 0, pool, fewest, SHIPS)
    if sum(bids) > pool:
        raise ValueError(f"bids[{seat}] come to {sum(bids)}, but that seat has {pool} garnets")
    table.bids[SHIPS * seat : SHIPS * seat + len(bids)] = bids
    return len(bids)


def _load_set_up(table: Table, position: _Position) -> None:
    for seat, bids in enumerate(checks.items("bids", position["bids"], SEATS)):
        table.tasks[seat] = _load_bids(table, seat, bids, int(table.garnets[seat]), fewest=0)
    for racer, given in enumerate(checks.items("lists", position["lists"], RACERS)):
        seat, ship = divmod(racer, SHIPS)
        spots = checks.integers(f"lists[{racer}]", given, 1, SPOTS, 0, SPOTS)
        if len(set(spots)) < len(spots):
            raise ValueError(f"lists[{racer}] has a spot twice")
        if spots and table.tasks[seat] != SHIPS + ship:
            raise ValueError(f"lists[{racer}] is begun before that seat's earlier tasks are done")
        if len(spots) == SPOTS - 1:
            spots += set(range(1, SPOTS + 1)) - set(spots)
        for place, spot in enumerate(spots, start=1):
            table.priorities[racer, spot - 1] = place
        table.num_listed[racer] = len(spots)
        table.tasks[seat] += len(spots) == SPOTS
    if (table.tasks == READY).all():
        raise ValueError("all lists are complete, so the grid is set and phase must be 'race'")

    # Each step was a move of every seat that isn't ready. `resample` replays that many.
    spots_chosen = np.minimum(table.num_listed, SPOTS - 1).reshape(SEATS, SHIPS).sum(axis=1)
    most_moves = np.minimum(table.tasks, SHIPS) + spots_chosen
    most_steps = int(most_moves[table.tasks != READY].min())
    table.setup_steps = checks.integer("setup_steps", position["setup_steps"], 0, most_steps)
