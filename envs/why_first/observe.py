"""What a seat sees of Why First?, and what a critic does.

Each kernel writes its fields in the order of the layout, from `at` on, and returns where it ended.
"""

from runnerup.base.arrays import Floats
from runnerup.envs.core.layout import Field, Layout
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.why_first.rules import (
    BEHIND,
    HIGHEST_CARD,
    HIGHEST_SPACE,
    LEO,
    LOWEST_SPACE,
    Setup,
    Table,
    has_leo,
    last_round,
)

STANDINGS = BEHIND + 1
CARD_SCALE = 16
SPACE_SCALE = 4
TOTAL_SCALE = 8
STAGE_SCALE = 4


def observation_layout(setup: Setup) -> Layout:
    kinds, rounds = int(setup.num_kinds), int(setup.num_rounds)
    return Layout(
        seat=Field((int(setup.num_players),), "one-hot: this seat's number", axes=("seat_number",)),
        hand=Field((kinds,), "cards in hand, by value, lowest first", 0, rounds, axes=("kind",)),
        **_public_fields(setup),
    )


def state_layout(setup: Setup) -> Layout:
    players, rounds = int(setup.num_players), int(setup.num_rounds)
    hidden = {
        "hands": Field(
            (players, int(setup.num_kinds)),
            "each seat's cards, by value",
            0,
            rounds,
            axes=("seat_number", "kind"),
        )
    }
    if setup.num_figures > players:
        hidden["leo_cards"] = _cards(
            (rounds - 1,), "Leo's face-down cards, top first; then 0", axes=("depth",)
        )
    return Layout(**hidden, **_public_fields(setup))


def _cards(shape: tuple[int, ...], meaning: str, axes: tuple[str, ...]) -> Field:
    return Field(shape, meaning, -HIGHEST_CARD, HIGHEST_CARD, CARD_SCALE, axes=axes)


def _public_fields(setup: Setup) -> dict[str, Field]:
    figures, stages, rounds = int(setup.num_figures), int(setup.num_stages), int(setup.num_rounds)
    return {
        "stage": Field((1,), "the stage, from 1", 0, stages, STAGE_SCALE, axes=("value",)),
        "last_stage": Field((1,), "1 in the last stage", axes=("value",)),
        "round": Field(
            (rounds,), "one-hot: the round; all 0 once the game is over", axes=("round",)
        ),
        "figures": Field(
            (figures,),
            "each figure's space",
            LOWEST_SPACE,
            HIGHEST_SPACE,
            SPACE_SCALE,
            axes=("figure",),
        ),
        "figure_standings": Field(
            (figures, STANDINGS),
            "one-hot: on the farthest space, on the second, or behind",
            axes=("figure", "standing"),
        ),
        # Twice what a game can score, since a position may start with totals of its own.
        "totals": Field(
            (figures,),
            "each figure's total",
            2 * stages * LOWEST_SPACE,
            2 * stages * HIGHEST_SPACE,
            TOTAL_SCALE,
            axes=("figure",),
        ),
        "total_standings": Field(
            (figures, STANDINGS),
            "one-hot: the highest total, the second, or a lower one",
            axes=("figure", "standing"),
        ),
        "played": _cards(
            (rounds, figures, figures),
            "by round, player and target: the card played in this stage, else 0. "
            "Until round 1 is over, the last round is that of the stage before",
            axes=("round", "seat", "figure"),
        ),
    }


@fast_kernel
def for_seat(table: Table, setup: Setup, seat: int, out: Floats) -> None:
    out[seat] = 1
    at = write_hand(table, setup, seat, out, setup.num_players)
    write_public(table, setup, seat, out, at)


@fast_kernel
def for_critic(table: Table, setup: Setup, out: Floats) -> None:
    at = 0
    for seat in range(setup.num_players):
        at = write_hand(table, setup, seat, out, at)
    if has_leo(setup):
        for depth in range(last_round(setup) - table.rounds_played):
            kind = table.hands[LEO, table.rounds_played + depth]
            out[at + depth] = setup.values[kind] / CARD_SCALE
        at += last_round(setup)
    write_public(table, setup, 0, out, at)


@fast_kernel
def write_hand(table: Table, setup: Setup, seat: int, out: Floats, at: int) -> int:
    for slot in range(table.rounds_played, setup.num_rounds):
        out[at + table.hands[seat, slot]] += 1
    return at + setup.num_kinds


@fast_kernel
def write_public(table: Table, setup: Setup, seat: int, out: Floats, at: int) -> None:
    out[at] = table.stage / STAGE_SCALE
    out[at + 1] = table.stage == setup.num_stages
    if table.rounds_played < setup.num_rounds:
        out[at + 2 + table.rounds_played] = 1
    at += 2 + setup.num_rounds
    figures = setup.num_figures
    totals, played = at + figures * (1 + STANDINGS), at + 2 * figures * (1 + STANDINGS)
    first_round = 0 if table.rounds_played else last_round(setup)
    num_shown = max(table.rounds_played, 1)
    for figure in range(figures):
        offset = setup.offset_of[seat, figure]
        standing = figures + offset * STANDINGS
        out[at + offset] = table.figures[figure] / SPACE_SCALE
        out[at + standing + table.figure_standings[figure]] = 1
        out[totals + offset] = table.totals[figure] / TOTAL_SCALE
        out[totals + standing + table.total_standings[figure]] = 1
        for past in range(first_round, first_round + num_shown):
            target = setup.offset_of[seat, table.targets[past, figure]]
            entry = (past * figures + offset) * figures + target
            out[played + entry] = table.played[past, figure] / CARD_SCALE
