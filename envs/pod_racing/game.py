"""Pod Racing: its options, its moves' names, and how the core reaches its rules."""

import math
from collections.abc import Sequence

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Bools, Json
from runnerup.envs.core.game import Game
from runnerup.envs.core.structure import Structure
from runnerup.envs.core.traits import Traits
from runnerup.envs.kernels.rules import Rules
from runnerup.envs.kernels.tables import record_dtype
from runnerup.envs.pod_racing import observe, positions, rules, tracks
from runnerup.envs.pod_racing.beliefs import Belief
from runnerup.envs.pod_racing.table import (
    BURSTSHIP,
    CARD_VALUES,
    CONTROLSHIP,
    FIRST_PLAY,
    GRID_SPACES,
    KINDS,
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

RULES = Rules(
    table=Table,
    setup=Setup,
    start=rules.start,
    must_act=rules.must_act,
    mark_legal=rules.mark_legal,
    play=rules.play,
    redraw=rules.redraw,
    infer=rules.infer,
    belief=Belief,
    observation_layout=observe.observation_layout,
    for_seat=observe.for_seat,
    state_layout=observe.state_layout,
    for_critic=observe.for_critic,
)


def _cards_played(game: Game) -> Bools:
    """[move, ship, kind]. Bids and lists point at nothing."""
    marks = np.zeros((game.wait_action, SHIPS, KINDS), np.bool_)
    for move, kinds in enumerate(np.ndindex(KINDS, KINDS), start=FIRST_PLAY):
        marks[move, [BURSTSHIP, CONTROLSHIP], kinds] = True
    return marks


class PodRacing(Game):
    name = "pod_racing"
    title = "Pod Racing"
    summary = "Sealed bids, then a card race with two racers a player."
    version = 0
    player_counts = range(SEATS, SEATS + 1)
    rules = RULES
    structure = Structure(sets=("ship", "racer"), points_at=("ship", "kind"), marks=_cards_played)
    baselines = "runnerup.agents.games.pod_racing.baselines:BASELINES"
    display = "runnerup.envs.pod_racing.render.display:DISPLAY"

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
        options: Json = {
            "num_players": self._checked_players(num_players),
            "track": track,
            "garnets": checks.integers("garnets", garnets, 0, LARGEST_POOL, SEATS),
            "garnet_value": checks.real("garnet_value", garnet_value, 0, 1),
        }
        # Each racer gets a bid and a list, and in each turn the leader moves by its card or more.
        most_turns = math.ceil((GRID_SPACES + len(self._letters)) / CARD_VALUES.min())
        traits = Traits(
            information="imperfect",
            dynamics="simultaneous",
            min_return=-1 - options["garnet_value"] * max(options["garnets"]),
            max_return=1 + options["garnet_value"] * PRIZE,
            return_sum=None if garnet_value else 0,
            max_steps=SHIPS * (1 + SPOTS) + most_turns,
            random_options=("track",) if track == tracks.RANDOM else (),
        )
        super().__init__(options, len(_MOVE_NAMES), traits)

    def fill_setup(self, setup: Setup) -> None:
        setup.finish = GRID_SPACES + len(self._letters)
        setup.random_track = self._options["track"] == tracks.RANDOM
        setup.garnet_value = self._options["garnet_value"]
        setup.pools[:] = self._options["garnets"]
        tracks.write_letters(self._letters, setup.terrain)

    def move_name(self, table: Table, setup: Setup, seat: int, action: int) -> str:
        return _MOVE_NAMES[action]

    def load_position(self, table: Table, setup: Setup, position: object) -> None:
        positions.load(table, setup, position)
        rules.complete_position(table, setup, np.zeros(1, record_dtype(Belief))[0])

    def position_of(self, table: Table, setup: Setup) -> Json:
        return positions.describe(table, setup)

    def scores_of(self, table: Table, setup: Setup) -> list[float]:
        return [int(spaces.max()) for spaces in table.spaces.reshape(SEATS, SHIPS)]

    def result_of(self, table: Table, setup: Setup) -> Json:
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
