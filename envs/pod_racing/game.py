"""Pod Racing: its options, its moves' names, and how the core reaches its rules."""

from collections.abc import Sequence

from runnerup.base import checks
from runnerup.base.arrays import Json, Records
from runnerup.envs.core.game import Game
from runnerup.envs.pod_racing import observe, positions, rules, tracks
from runnerup.envs.pod_racing.table import (
    BURSTSHIP,
    CARD_VALUES,
    CONTROLSHIP,
    GRID_SPACES,
    LARGEST_POOL,
    PRIZE,
    SEATS,
    SHIPS,
    SPOTS,
    Setup,
    Table,
)

_MOVE_NAMES = [
    *(f"bid {garnets}" for garnets in range(LARGEST_POOL + 1)),
    *(f"spot {spot}" for spot in range(1, SPOTS + 1)),
    "spot rest",
    *(
        f"play {first} {second}"
        for first in CARD_VALUES[BURSTSHIP]
        for second in CARD_VALUES[CONTROLSHIP]
    ),
]


class PodRacing(Game):
    name = "pod_racing"
    title = "Pod Racing"
    summary = "Sealed bids, then a card race with two racers a player."
    version = 0
    player_counts = range(SEATS, SEATS + 1)
    _rules = rules
    _observe = observe

    def __init__(
        self,
        *,
        num_players: int = SEATS,
        track: str = "grand_final",
        garnets: Sequence[int] = (10, 10, 10, 10),
        garnet_value: float = 0.01,
    ) -> None:
        track = tracks.checked_track(track)
        self._letters = tracks.letters_of(track)
        options = {
            "num_players": self._checked_players(num_players),
            "track": track,
            "garnets": checks.integers("garnets", garnets, 0, LARGEST_POOL, SEATS),
            "garnet_value": checks.real("garnet_value", garnet_value, 0, 1),
        }
        super().__init__(options, num_moves=len(_MOVE_NAMES))

    def _options_drawn_anew(self) -> list[str]:
        return ["track"] if self._options["track"] == tracks.RANDOM else []

    def _fill_setup(self, setup: Setup) -> None:
        setup.finish = GRID_SPACES + len(self._letters)
        setup.random_track = self._options["track"] == tracks.RANDOM
        setup.garnet_value = self._options["garnet_value"]
        setup.pools[:] = self._options["garnets"]
        tracks.write_letters(self._letters, setup.terrain)

    def _move_name(self, table: Table, seat: int, action: int) -> str:
        return _MOVE_NAMES[action]

    def _load_position(self, tables: Records, position: object) -> None:
        positions.load(tables[0], self._setup, position)
        rules.complete_position(tables, self._setups)

    def _position(self, table: Table) -> Json:
        return positions.describe(table, self._setup)

    def _scores(self, table: Table) -> list[int]:
        return [int(spaces.max()) for spaces in table.spaces.reshape(SEATS, SHIPS)]

    def _result(self, table: Table) -> Json:
        garnets = table.garnets.tolist()
        if not table.done:
            return {"token": None, "candidate": None, "garnets": garnets, "placings": []}
        winner = int(table.order[0]) // SHIPS
        garnets[winner] += PRIZE
        return {
            "token": winner,
            "candidate": int(table.candidate),
            "garnets": garnets,
            "placings": table.order.tolist(),
        }
