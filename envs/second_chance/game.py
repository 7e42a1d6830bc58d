"""Second Chance: its options, its moves' names and squares, and how the core reaches its rules."""

import functools
from collections.abc import Sequence

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Bools, Floats, Json, read_only
from runnerup.envs.core.game import Game
from runnerup.envs.core.layout import checked_observations
from runnerup.envs.core.structure import Structure
from runnerup.envs.core.traits import Traits
from runnerup.envs.kernels.rules import Rules
from runnerup.envs.second_chance import observe, positions, rules
from runnerup.envs.second_chance.bitboards import to_bitboard
from runnerup.envs.second_chance.shapes import (
    CENTRE,
    ORIENTATIONS,
    PRINTED_DECK,
    PRINTED_STARTING_TILES,
    SIDE,
    SQUARES,
    Shape,
    parse_shape,
    square_name,
)
from runnerup.envs.second_chance.table import (
    MOST_CARDS,
    MOST_SHEETS,
    NO_CARD,
    NUM_MOVES,
    PLACE,
    SLOTS,
    Setup,
    Table,
)

RULES = Rules(
    table=Table,
    setup=Setup,
    start=rules.start,
    must_act=rules.must_act,
    mark_legal=rules.mark_legal,
    play=rules.play,
    redraw=rules.redraw,
    observation_layout=observe.observation_layout,
    for_seat=observe.for_seat,
    state_layout=observe.state_layout,
    for_critic=observe.for_critic,
)


def _squares_covered(game: "SecondChance") -> Bools:
    """[shape, move of a slot, row, column]"""
    return game.covered_squares.reshape(-1, ORIENTATIONS * SQUARES, SIDE, SIDE)


class SecondChance(Game):
    name = "second_chance"
    title = "Second Chance"
    summary = "All at once, players fill their own grids with polyominoes."
    version = 0
    player_counts = range(1, 7)
    rules = RULES
    structure = Structure(
        sets=("seat",), points_at=("row", "column"), marks=_squares_covered, chosen_by="slots"
    )
    baselines = "runnerup.agents.games.second_chance.baselines:BASELINES"
    display = "runnerup.envs.second_chance.render.display:DISPLAY"

    def __init__(
        self,
        *,
        num_players: int = 4,
        sheets: int = 3,
        deck: Sequence[str] = PRINTED_DECK,
        starting_tiles: Sequence[str] = PRINTED_STARTING_TILES,
    ) -> None:
        num_players = self._checked_players(num_players)
        self._deck = _parse_cards("deck", deck, SLOTS)
        self._starting_tiles = _parse_cards("starting_tiles", starting_tiles, num_players)
        self._shapes = list(dict.fromkeys(self._deck + self._starting_tiles))
        options: Json = {
            "num_players": num_players,
            "sheets": checks.integer("sheets", sheets, 1, MOST_SHEETS),
            "deck": [card.spelling for card in self._deck],
            "starting_tiles": [tile.spelling for tile in self._starting_tiles],
        }
        is_solo = num_players == 1
        self._num_sheets: int = options["sheets"] if is_solo else 1
        traits = Traits(
            information="perfect",
            dynamics="sequential" if is_solo else "simultaneous",
            min_return=-SQUARES * self._num_sheets if is_solo else 0,
            max_return=0 if is_solo else 1,
            return_sum=None if is_solo else 1,
            max_steps=self._num_sheets * (1 + len(self._deck)),  # Each later step takes a card.
        )
        super().__init__(options, NUM_MOVES, traits)

    @property
    def shapes(self) -> list[str]:
        """The spelling of each shape number that observations use."""
        return [shape.spelling for shape in self._shapes]

    @functools.cached_property
    def covered_squares(self) -> Bools:
        """[shape, orientation, corner, square]; all False where that is no placement."""
        return read_only(np.stack([shape.placements for shape in self._shapes]))

    def action_squares(self, observations: Floats) -> Bools:
        """[..., action, square]: what each action would cover, for one observation or for many."""
        observations = checked_observations(self.observation_layout, observations)
        slots = self.observation_layout["slots"].read(observations).astype(int)
        by_slot = self.covered_squares[slots] & (slots != NO_CARD)[..., None, None, None]
        covered = np.zeros((*slots.shape[:-1], self.num_actions, SQUARES), np.bool_)
        covered[..., :NUM_MOVES, :] = by_slot.reshape(*slots.shape[:-1], NUM_MOVES, SQUARES)
        return covered

    def fill_setup(self, setup: Setup) -> None:
        setup.num_sheets = self._num_sheets
        setup.num_shapes = len(self._shapes)
        setup.num_deck_shapes = len(set(self._deck))
        for card in self._deck:
            setup.deck[self._shapes.index(card)] += 1
        for tile in self._starting_tiles:
            setup.starting_tiles[self._shapes.index(tile)] += 1
        for number, shape in enumerate(self._shapes):
            setup.first_congruent[number] = [*map(shape.is_congruent_to, self._shapes)].index(True)
            setup.areas[number] = area = len(shape.orientations[0])
            setup.bitmaps[number] = shape.bitmap
            for orientation in range(ORIENTATIONS):
                offsets, corners = shape.offsets(orientation), shape.corners(orientation)
                setup.offsets[number, :area, orientation] = offsets
                setup.corners[number, orientation] = to_bitboard(corners)
                over_centre = {CENTRE - offset for offset in offsets}.intersection(corners)
                setup.corners_over_centre[number, orientation] = to_bitboard(over_centre)
        setup.largest_tile = setup.areas.max()

    def move_name(self, table: Table, setup: Setup, seat: int, action: int) -> str:
        slot, orientation, corner = np.unravel_index(action, (SLOTS, ORIENTATIONS, SQUARES))
        card = (table.revealed if table.phase == PLACE else [table.own_cards[seat], NO_CARD])[slot]
        squares = [] if card == NO_CARD else self._shapes[card].placements[orientation, corner]
        return " ".join(map(square_name, np.flatnonzero(squares).tolist())) or "no placement"

    def load_position(self, table: Table, setup: Setup, position: object) -> None:
        positions.load(table, setup, self._shapes, position)
        rules.complete_position(table, setup)

    def position_of(self, table: Table, setup: Setup) -> Json:
        return positions.describe(table, setup, self._shapes)

    def scores_of(self, table: Table, setup: Setup) -> list[float]:
        earlier = int((SQUARES - table.past_empty[: table.sheets_done]).sum())
        return [earlier + SQUARES - empty for empty in self._empty_squares(table)]

    def result_of(self, table: Table, setup: Setup) -> Json:
        return {
            "empty": self._empty_squares(table),
            "ones": table.ones[: self.num_players].astype(bool).tolist(),
            "past_empty": table.past_empty[: table.sheets_done].tolist(),
        }

    def _empty_squares(self, table: Table) -> list[int]:
        return [int(empty) for empty in SQUARES - table.num_filled - table.ones][: self.num_players]


def _parse_cards(name: str, spellings: object, fewest: int) -> list[Shape]:
    entries = checks.items(name, spellings, fewest, MOST_CARDS)
    return [parse_shape(f"{name}[{index}]", entry) for index, entry in enumerate(entries)]
