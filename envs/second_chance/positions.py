"""Second Chance as JSON."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Ints, Json
from runnerup.envs.second_chance.bitboards import squares_of, to_bitboard
from runnerup.envs.second_chance.shapes import SIDE, SQUARES, Shape, parse_shape, square_name
from runnerup.envs.second_chance.table import (
    MOST_CARDS,
    NO_CARD,
    NO_SQUARE,
    PLACE,
    SLOTS,
    START,
    Setup,
    Table,
)

_Position = Mapping[str, Any]
_PHASES = ["start", "place", "second_chance"]
_KEYS = ["phase", "grids", "revealed", "own_cards", "deck", "out", "ones", "past_empty"]
_ROW = re.compile(rf"[#.]{{{SIDE}}}")
_SQUARE_NUMBERS = {square_name(square): square for square in range(SQUARES)}


def describe(table: Table, setup: Setup, shapes: Sequence[Shape]) -> Json:
    players = setup.num_players

    def spelled(cards: Ints) -> list[str | None]:
        return [None if card == NO_CARD else shapes[card].spelling for card in cards]

    return {
        "phase": _PHASES[table.phase],
        "grids": [_rows(grid) for grid in table.grids[:players]],
        "revealed": [] if table.phase == START else spelled(table.revealed),
        "own_cards": spelled(table.own_cards[:players]),
        "deck": spelled(table.deck[: table.deck_size][::-1]),
        "out": table.is_out[:players].astype(bool).tolist(),
        "ones": table.ones[:players].astype(bool).tolist(),
        "past_empty": table.past_empty[: table.sheets_done].tolist(),
        "last_moves": [
            " ".join(square_name(square) for square in squares if square != NO_SQUARE) or None
            for squares in table.last_squares[:players].tolist()
        ],
        "done": bool(table.done),
    }


def load(table: Table, setup: Setup, shapes: Sequence[Shape], given: object) -> None:
    position = checks.keys("position", given, _KEYS, optional=["last_moves", "done"])
    table.phase = _PHASES.index(checks.named("phase", position["phase"], _PHASES))
    table.done = checks.flag("done", position.get("done", False))
    _load_seats(table, setup, position)
    _load_cards(table, setup, shapes, position)
    _load_last_moves(table, setup, position.get("last_moves", [None] * setup.num_players))

    earlier_sheets = setup.num_sheets - 1
    past = checks.integers("past_empty", position["past_empty"], 0, SQUARES, 0, earlier_sheets)
    table.past_empty[: len(past)] = past
    table.sheets_done = len(past)
    table.returns[0] = -sum(past)
    if table.done and len(past) < earlier_sheets:
        raise ValueError("done is true, but past_empty says that there are sheets to come")


def _rows(grid: Ints) -> list[str]:
    marks = np.full(SQUARES, ".")
    marks[squares_of(grid)] = "#"
    return ["".join(row) for row in marks.reshape(SIDE, SIDE)]


def _load_seats(table: Table, setup: Setup, position: _Position) -> None:
    players = setup.num_players
    table.is_out[:players] = checks.flags("out", position["out"], players)
    table.ones[:players] = checks.flags("ones", position["ones"], players)
    for seat, grid in enumerate(checks.items("grids", position["grids"], players)):
        rows = checks.items(f"grids[{seat}]", grid, SIDE)
        for row in rows:
            if not isinstance(row, str) or not _ROW.fullmatch(row):
                raise ValueError(f"grids[{seat}] has {checks.shown(row)}, not nine of # and .")
        filled = [square for square, mark in enumerate("".join(rows)) if mark == "#"]
        table.grids[seat] = to_bitboard(filled)
        table.num_filled[seat] = len(filled)
        if table.ones[seat] and (players == 1 or not table.is_out[seat] or len(filled) == SQUARES):
            raise ValueError(
                f'ones[{seat}] is true, but a "1" takes a seat that is out, '
                "an empty square, and more than one player"
            )


def _load_cards(table: Table, setup: Setup, shapes: Sequence[Shape], position: _Position) -> None:
    deck_box = _Box("the deck", shapes, setup.deck)
    own_box = deck_box
    if table.phase == START:
        own_box = _Box("the starting tiles", shapes, setup.starting_tiles)

    revealed = checks.items("revealed", position["revealed"], 0 if table.phase == START else SLOTS)
    table.revealed[:] = [deck_box.take("revealed", card) for card in revealed] or NO_CARD
    for seat, card in enumerate(
        checks.items("own_cards", position["own_cards"], setup.num_players)
    ):
        if card is None and table.phase == START:
            raise ValueError(f"own_cards[{seat}] must be a starting tile in the phase 'start'")
        if card is not None and (table.phase == PLACE or (table.is_out[seat] and not table.done)):
            raise ValueError(
                f"own_cards[{seat}] must be null in 'place', and for a seat that is out"
            )
        table.own_cards[seat] = NO_CARD if card is None else own_box.take("own_cards", card)

    cards = checks.items("deck", position["deck"], 0, MOST_CARDS)
    deck = [deck_box.take("deck", card) for card in cards]
    table.deck[: len(deck)] = deck[::-1]
    table.deck_size = len(deck)
    table.in_deck[:] = np.bincount(np.array(deck, int), minlength=MOST_CARDS)


def _load_last_moves(table: Table, setup: Setup, given: object) -> None:
    table.last_squares[: setup.num_players] = NO_SQUARE
    for seat, move in enumerate(checks.items("last_moves", given, setup.num_players)):
        if move is None:
            continue
        names = set(move.lower().split()) if isinstance(move, str) else set()
        if not 0 < len(names) <= setup.largest_tile or not names <= _SQUARE_NUMBERS.keys():
            raise ValueError(f"last_moves has {checks.shown(move)}, not a move like 'a1 b1 b2'")
        table.last_squares[seat, : len(names)] = sorted(_SQUARE_NUMBERS[name] for name in names)


class _Box:
    """The cards that a position has not used yet."""

    def __init__(self, name: str, shapes: Sequence[Shape], counts: Ints) -> None:
        self._name = name
        self._shapes = shapes
        self._cards: list[int] = np.arange(len(counts)).repeat(counts).tolist()

    def take(self, key: str, spelling: object) -> int:
        """The card of that spelling, or else one that is the same tile turned or mirrored."""
        wanted = parse_shape(f"a card in {key}", spelling)
        alike = [card for card in self._cards if wanted.is_congruent_to(self._shapes[card])]
        if not alike:
            raise ValueError(f"{key} has a {spelling!r}, but no such card is left in {self._name}")
        card = min(alike, key=lambda card: self._shapes[card].spelling != spelling)
        self._cards.remove(card)
        return card
