"""First to Reverse: its options, and how the core reaches its rules."""

from collections.abc import Sequence

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.envs.core.game import Game
from runnerup.envs.core.structure import Structure
from runnerup.envs.core.traits import Traits
from runnerup.envs.first_to_reverse import observe, positions, rules
from runnerup.envs.first_to_reverse.rules import DICE, FARTHEST_TURNAROUND, SEATS, Setup, Table
from runnerup.envs.kernels.rules import Rules

_MOVE_NAMES = {rules.MOVE: "move", rules.REROLL: "reroll"}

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


class FirstToReverse(Game):
    name = "first_to_reverse"
    title = "First to Reverse"
    summary = "A dice race, turn by turn, that is solved exactly."
    version = 0
    player_counts = range(SEATS, SEATS + 1)
    rules = RULES
    structure = Structure(sets=("seat",))
    baselines = "runnerup.agents.games.first_to_reverse.baselines:BASELINES"
    display = "runnerup.envs.first_to_reverse.render.display:DISPLAY"

    def __init__(
        self,
        *,
        num_players: int = SEATS,
        turnarounds: Sequence[int] = (12, 20, 29, 43),
        reroll: bool = False,
    ) -> None:
        options: Json = {
            "num_players": self._checked_players(num_players),
            "turnarounds": checks.integers(
                "turnarounds", turnarounds, 1, FARTHEST_TURNAROUND, SEATS
            ),
            "reroll": checks.flag("reroll", reroll),
        }
        traits = Traits(
            information="perfect",
            dynamics="sequential",
            min_return=0,
            max_return=1,
            return_sum=1,
            max_steps=None,  # Pawns can block each other for any number of turns.
            options_for_decisions={} if reroll else {"reroll": True},
        )
        super().__init__(options, len(_MOVE_NAMES), traits)

    def fill_setup(self, setup: Setup) -> None:
        setup.may_reroll = self._options["reroll"]
        setup.turnarounds[:] = self._options["turnarounds"]
        for seat, dice in enumerate(DICE):
            setup.faces[seat, : len(dice)] = dice

    def move_name(self, table: Table, setup: Setup, seat: int, action: int) -> str:
        return _MOVE_NAMES[action]

    def load_position(self, table: Table, setup: Setup, position: object) -> None:
        positions.load(table, setup, position)
        rules.complete_position(table, setup)

    def position_of(self, table: Table, setup: Setup) -> Json:
        return positions.describe(table)

    def scores_of(self, table: Table, setup: Setup) -> list[float]:
        return [-int(space) for space in table.spaces]

    def result_of(self, table: Table, setup: Setup) -> Json:
        return {"places": [int(place) or None for place in table.places]}
