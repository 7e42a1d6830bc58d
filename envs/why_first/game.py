"""Why First?: its options, and how the core reaches its rules."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.envs.core.game import Game
from runnerup.envs.core.structure import Structure
from runnerup.envs.core.traits import Traits
from runnerup.envs.kernels.rules import Rules
from runnerup.envs.why_first import deals, observe, positions, rules
from runnerup.envs.why_first.presets import PRESETS, PRINTED_DECK
from runnerup.envs.why_first.rules import (
    HIGHEST_CARD,
    HIGHEST_SPACE,
    LEO,
    LOWEST_SPACE,
    MAX_ROUNDS,
    Setup,
    Table,
)

_PRINTED: Json = {
    "num_players": 4,
    "stages": 5,
    "deck": PRINTED_DECK,
    "hand_size": MAX_ROUNDS,
    "start_totals": None,
}
_UNSET: Any = object()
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
    structure = Structure(sets=("figure", "seat"), points_at=("kind", "figure"))
    baselines = "runnerup.agents.games.why_first.baselines:BASELINES"
    display = "runnerup.envs.why_first.render.display:DISPLAY"

    def __init__(
        self,
        *,
        num_players: int = _UNSET,
        stages: int = _UNSET,
        deck: Sequence[int] = _UNSET,
        hand_size: int = _UNSET,
        start_totals: Sequence[int] | None = _UNSET,
        preset: str | None = None,
    ) -> None:
        """What is left out is as the preset has it, or else as it is printed."""
        usual = _PRINTED if preset is None else PRESETS[checks.named("preset", preset, PRESETS)]
        given = zip(_PRINTED, [num_players, stages, deck, hand_size, start_totals], strict=True)
        options = self._checked(usual | {k: v for k, v in given if v is not _UNSET})
        totals, stages = options["start_totals"], options["stages"]
        has_leo = options["num_players"] == LEO
        leo_stays_first = has_leo and totals[LEO] - max(totals[:LEO]) >= stages * HIGHEST_SPACE
        leo_can_win = has_leo and not leo_stays_first
        traits = Traits(
            information="imperfect",
            dynamics="simultaneous",
            recall="perfect" if stages == 1 else "imperfect",
            min_return=0,
            max_return=1,
            return_sum=None if leo_can_win else 1,
            max_steps=options["hand_size"] * stages,
            num_dummies=int(leo_can_win),
        )
        self._start_totals, self._num_figures = totals, len(totals)
        super().__init__(_stated(options), len(set(options["deck"])) * len(totals), traits)

    def _checked(self, given: Json) -> Json:
        num_players = self._checked_players(given["num_players"])
        stages = checks.integer("stages", given["stages"], 1, _MAX_STAGES)
        deck = checks.integers(
            "deck", given["deck"], -HIGHEST_CARD, HIGHEST_CARD, 0, _MAX_DECK_SIZE
        )
        if 0 in deck:
            raise ValueError("deck must not hold a card of 0")
        hand_size = checks.integer("hand_size", given["hand_size"], 2, MAX_ROUNDS)
        has_leo = num_players == LEO
        dealt = hand_size * num_players + (hand_size - 1) * has_leo
        if len(deck) < dealt:
            raise ValueError(f"deck has {len(deck)} cards, but {num_players} players need {dealt}")
        figures, totals = num_players + has_leo, given["start_totals"]
        totals = [0] * figures if totals is None else totals
        totals = checks.integers("start_totals", totals, LOWEST_SPACE, HIGHEST_SPACE, figures)
        return dict(zip(_PRINTED, [num_players, stages, deck, hand_size, totals], strict=True))

    def fill_setup(self, setup: Setup) -> None:
        values, counts = np.unique(self._options["deck"], return_counts=True)
        setup.num_figures = self._num_figures
        setup.num_stages = self._options["stages"]
        setup.num_rounds = self._options["hand_size"]
        setup.start_totals[: self._num_figures] = self._start_totals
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

    def list_deals(self, setup: Setup) -> Iterator[tuple[Json, float]] | None:
        return deals.all_deals(setup) if setup.num_stages == 1 else None

    def scores_of(self, table: Table, setup: Setup) -> list[float]:
        return [int(total) for total in table.totals[: self.num_players]]

    def result_of(self, table: Table, setup: Setup) -> Json:
        return {"totals": table.totals[: self._num_figures].tolist()}


def _stated(options: Json) -> Json:
    """With the name of the preset that they are, if any."""
    for name, preset in PRESETS.items():
        if options | {"deck": sorted(options["deck"])} == preset:
            return preset | {"preset": name}
    # Unlike a list of zeros, None fits any number of players.
    totals = options["start_totals"] if any(options["start_totals"]) else None
    return options | {"start_totals": totals, "preset": None}
