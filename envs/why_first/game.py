"""Why First?: its options, and how the core reaches its rules."""

from collections.abc import Sequence

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Json, Records
from runnerup.envs.core.game import Game
from runnerup.envs.why_first import observe, positions, rules
from runnerup.envs.why_first.rules import HIGHEST_CARD, LAST_ROUND, LEO, ROUNDS, Setup, Table

_PRINTED_COUNTS = {-4: 1, -3: 3, -2: 4, -1: 5, 1: 6, 2: 5, 3: 4, 4: 3, 5: 1}
_PRINTED_DECK = tuple(value for value, count in _PRINTED_COUNTS.items() for _ in range(count))
_MAX_STAGES = 10
_MAX_DECK_SIZE = 10_000


class WhyFirst(Game):
    name = "why_first"
    title = "Why First?"
    summary = "Hidden hands and simultaneous moves; second place wins."
    version = 0
    player_counts = range(2, 7)
    _rules = rules
    _observe = observe

    def __init__(
        self, *, num_players: int = 4, stages: int = 5, deck: Sequence[int] = _PRINTED_DECK
    ) -> None:
        num_players = self._checked_players(num_players)
        stages = checks.integer("stages", stages, 1, _MAX_STAGES)
        deck = checks.integers("deck", deck, -HIGHEST_CARD, HIGHEST_CARD, 0, _MAX_DECK_SIZE)
        if 0 in deck:
            raise ValueError("deck must not hold a card of 0")
        has_leo = num_players == LEO
        dealt = ROUNDS * num_players + LAST_ROUND * has_leo
        if len(deck) < dealt:
            raise ValueError(f"deck has {len(deck)} cards, but {num_players} players need {dealt}")
        self._num_figures = num_players + has_leo
        options = {"num_players": num_players, "stages": stages, "deck": deck}
        super().__init__(options, num_moves=len(set(deck)) * self._num_figures)

    def _fill_setup(self, setup: Setup) -> None:
        values, counts = np.unique(self._options["deck"], return_counts=True)
        setup.num_figures = self._num_figures
        setup.num_stages = self._options["stages"]
        setup.num_kinds = len(values)
        setup.values[: len(values)] = values
        setup.deck[: len(values)] = counts
        for seat in range(self.num_players):
            for offset in range(self._num_figures):
                figure = (seat + offset) % self.num_players if offset < self.num_players else LEO
                setup.figure_at[seat, offset] = figure
                setup.offset_of[seat, figure] = offset

    def _num_contenders(self) -> int:
        return self._num_figures

    def _move_name(self, table: Table, seat: int, action: int) -> str:
        setup: Setup = self._setup
        kind, offset = divmod(action, self._num_figures)
        return positions.move_name(setup, int(setup.values[kind]), setup.figure_at[seat, offset])

    def _load_position(self, tables: Records, position: object) -> None:
        positions.load(tables[0], self._setup, position)
        rules.complete_position(tables, self._setups)

    def _position(self, table: Table) -> Json:
        return positions.describe(table, self._setup)

    def _scores(self, table: Table) -> list[int]:
        return [int(total) for total in table.totals[: self.num_players]]

    def _result(self, table: Table) -> Json:
        return {"totals": table.totals[: self._num_figures].tolist()}
