"""First to Reverse: its options, and how the core reaches its rules."""

from collections.abc import Sequence

from runnerup.base import checks
from runnerup.base.arrays import Json, Records
from runnerup.envs.core.game import Game
from runnerup.envs.first_to_reverse import observe, positions, rules
from runnerup.envs.first_to_reverse.rules import DICE, FARTHEST_TURNAROUND, SEATS, Setup, Table

_MOVE_NAMES = {rules.MOVE: "move", rules.REROLL: "reroll"}


class FirstToReverse(Game):
    name = "first_to_reverse"
    title = "First to Reverse"
    summary = "A dice race, turn by turn, that is solved exactly."
    version = 0
    player_counts = range(SEATS, SEATS + 1)
    _rules = rules
    _observe = observe

    def __init__(
        self,
        *,
        num_players: int = SEATS,
        turnarounds: Sequence[int] = (12, 20, 29, 43),
        reroll: bool = False,
    ) -> None:
        options = {
            "num_players": self._checked_players(num_players),
            "turnarounds": checks.integers(
                "turnarounds", turnarounds, 1, FARTHEST_TURNAROUND, SEATS
            ),
            "reroll": checks.flag("reroll", reroll),
        }
        super().__init__(options, num_moves=len(_MOVE_NAMES))

    def _options_with_decisions(self) -> Json:
        return {} if self._options["reroll"] else {"reroll": True}

    def _fill_setup(self, setup: Setup) -> None:
        setup.may_reroll = self._options["reroll"]
        setup.turnarounds[:] = self._options["turnarounds"]
        for seat, dice in enumerate(DICE):
            setup.faces[seat, : len(dice)] = dice

    def _move_name(self, table: Table, seat: int, action: int) -> str:
        return _MOVE_NAMES[action]

    def _load_position(self, tables: Records, position: object) -> None:
        positions.load(tables[0], self._setup, position)
        rules.complete_positions(tables, self._setups)

    def _position(self, table: Table) -> Json:
        return positions.describe(table)

    def _scores(self, table: Table) -> list[int]:
        return [-int(space) for space in table.spaces]

    def _result(self, table: Table) -> Json:
        return {"places": [int(place) or None for place in table.places]}
