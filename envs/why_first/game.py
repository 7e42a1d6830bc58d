"""Why First?: its options, and how the core reaches its rules."""

from collections.abc import Sequence

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.envs.core.game import Game
from runnerup.envs.core.traits import Traits
from runnerup.envs.kernels.rules import Rules
from runnerup.envs.why_first import observe, positions, rules
from runnerup.envs.why_first.rules import HIGHEST_CARD, LAST_ROUND, LEO, ROUNDS, Setup, Table

_PRINTED_COUNTS = {-4: 1, -3: 3, -2: 4, -1: 5, 1: 6, 2: 5, 3: 4, 4: 3, 5: 1}
_PRINTED_DECK = tuple(value for value, count in _PRINTED_COUNTS.items() for _ in range(count))
_MAX_STAGES = 10
_MAX_DECK_SIZE = 10_000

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


class WhyFirst(Game):
    name = "why_first"
    title = "Why First?"
    summary = "Hidden hands and simultaneous moves; second place wins."
    version = 0
    player_counts = range(2, 7)
    rules = RULES
    baselines = "runnerup.agents.games.why_first.baselines:BASELINES"
    display = tuple(f"{__package__}.render.{part}" for part in ("story", "text", "picture"))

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
        traits = Traits(
            information="imperfect",
            dynamics="simultaneous",
            min_return=0,
            max_return=1,
            return_sum=None if has_leo else 1,
            max_steps=ROUNDS * stages,
            num_dummies=int(has_leo),
        )
        super().__init__(options, len(set(deck)) * self._num_figures, traits)

    def fill_setup(self, setup: Setup) -> None:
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

    def move_name(self, table: Table, setup: Setup, seat: int, action: int) -> str:
        kind, offset = divmod(action, self._num_figures)
        return positions.move_name(setup, int(setup.values[kind]), setup.figure_at[seat, offset])

    def load_position(self, table: Table, setup: Setup, position: object) -> None:
        positions.load(table, setup, position)
        rules.complete_position(table, setup)

    def position_of(self, table: Table, setup: Setup) -> Json:
        return positions.describe(table, setup)

    def scores_of(self, table: Table, setup: Setup) -> list[float]:
        return [int(total) for total in table.totals[: self.num_players]]

    def result_of(self, table: Table, setup: Setup) -> Json:
        return {"totals": table.totals[: self._num_figures].tolist()}
