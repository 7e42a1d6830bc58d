"""Why First? as JSON, and its moves as text."""

import re
from collections import Counter

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.envs.why_first.rules import (
    HIGHEST_CARD,
    HIGHEST_SPACE,
    LEO,
    LOWEST_SPACE,
    NO_CARD,
    Setup,
    Table,
)

_MOVE = re.compile(r"([+-][1-9]) on (\S+)")


def move_name(setup: Setup, card: int, target: int) -> str:
    return f"{card:+d} on {_figure_names(setup)[target]}"


def describe(table: Table, setup: Setup) -> Json:
    values = setup.values[: setup.num_kinds]
    hands = table.hands[: setup.num_players, table.rounds_played : setup.num_rounds]
    position = {
        "stage": int(table.stage),
        "figures": table.figures[: setup.num_figures].tolist(),
        "totals": table.totals[: setup.num_figures].tolist(),
        "hands": [sorted(values[hand].tolist()) for hand in hands],
    }
    if setup.num_figures > setup.num_players:
        position["leo_cards"] = values[
            table.hands[LEO, table.rounds_played : setup.num_rounds - 1]
        ].tolist()
    position["played"] = [
        [
            move_name(setup, int(card), target)
            for card, target in zip(cards, targets, strict=True)
            if card != NO_CARD
        ]
        for cards, targets in zip(table.played, table.targets, strict=True)
        if cards.any()
    ]
    return position


def load(table: Table, setup: Setup, given: object) -> None:
    leo_key = ["leo_cards"] if setup.num_figures > setup.num_players else []
    required = ["stage", "figures", "totals", "hands", *leo_key]
    position = checks.keys("position", given, required, optional=["played"])
    table.stage = checks.integer("stage", position["stage"], 1, setup.num_stages)

    hands = [
        _cards(setup, f"hands[{seat}]", hand, 0, setup.num_rounds)
        for seat, hand in enumerate(checks.items("hands", position["hands"], setup.num_players))
    ]
    if len({len(hand) for hand in hands}) > 1:
        raise ValueError(f"hands must be of one size, not {[len(hand) for hand in hands]}")
    if not hands[0] and table.stage < setup.num_stages:
        raise ValueError("hands can only be empty once the last stage is over")
    table.rounds_played = setup.num_rounds - len(hands[0])
    table.steps = (table.stage - 1) * setup.num_rounds + table.rounds_played
    leo_count = max(len(hands[0]) - 1, 0)
    leo_cards = _cards(setup, "leo_cards", position["leo_cards"], leo_count) if leo_key else []

    _load_figures_and_totals(table, setup, position["figures"], position["totals"])
    _load_played(table, setup, position.get("played", []))
    _load_cards(table, setup, hands, leo_cards)


def _figure_names(setup: Setup) -> list[str]:
    return [*map(str, range(setup.num_players)), "leo"][: setup.num_figures]


def _cards(
    setup: Setup, name: str, given: object, fewest: int, most: int | None = None
) -> list[int]:
    cards = checks.integers(name, given, -HIGHEST_CARD, HIGHEST_CARD, fewest, most)
    for card in cards:
        if card not in setup.values[: setup.num_kinds]:
            raise ValueError(f"{name} has a {card:+d}, but the deck has none")
    return cards


def _load_figures_and_totals(table: Table, setup: Setup, figures: object, totals: object) -> None:
    count = setup.num_figures
    table.figures[:count] = checks.integers("figures", figures, LOWEST_SPACE, HIGHEST_SPACE, count)
    # A composed position may be a whole game's worth beyond what the stages so far could score.
    stages = setup.num_stages + table.stage - (table.rounds_played < setup.num_rounds)
    low, high = stages * LOWEST_SPACE, stages * HIGHEST_SPACE
    table.totals[:count] = checks.integers("totals", totals, low, high, count)


def _load_played(table: Table, setup: Setup, given: object) -> None:
    """`played` has the latest rounds, oldest first. Any before them count as unseen."""
    on_show = range(table.rounds_played) or range(setup.num_rounds - 1, setup.num_rounds)
    rounds = checks.items("played", given, 0, len(on_show))
    figure_names = _figure_names(setup)
    for index, past_round in enumerate(on_show[len(on_show) - len(rounds) :]):
        name = f"played[{index}]"
        num_cards = setup.num_players if past_round == setup.num_rounds - 1 else setup.num_figures
        for figure, move in enumerate(checks.items(name, rounds[index], num_cards)):
            plain = " ".join(move.lower().split()) if isinstance(move, str) else ""
            parts = _MOVE.fullmatch(plain)
            if not parts or parts[2] not in figure_names:
                raise ValueError(f"{name} has {checks.shown(move)}, not a move like '+3 on 1'")
            target = figure_names.index(parts[2])
            is_leo = figure == LEO == setup.num_players
            if target != figure and (past_round == setup.num_rounds - 1 or is_leo):
                raise ValueError(f"{name} has {plain!r}, but that card goes on its own figure")
            table.played[past_round, figure] = _cards(setup, name, [int(parts[1])], 1)[0]
            table.targets[past_round, figure] = target


def _load_cards(table: Table, setup: Setup, hands: list[list[int]], leo_cards: list[int]) -> None:
    values = setup.values[: setup.num_kinds].tolist()
    played = Counter(table.played[: table.rounds_played].ravel().tolist())
    held = Counter(card for cards in [*hands, leo_cards] for card in cards)
    for kind, value in enumerate(values):
        if held[value] + played[value] > setup.deck[kind]:
            raise ValueError(
                f"the hands and other cards hold {held[value] + played[value]} cards of "
                f"{value:+d}, but the deck has {setup.deck[kind]}"
            )
        table.unplayed[kind] = setup.deck[kind] - played[value]
        table.undealt[kind] = table.unplayed[kind] - held[value]
    for figure, cards in enumerate([*map(sorted, hands), leo_cards]):
        for slot, card in enumerate(cards, start=table.rounds_played):
            table.hands[figure, slot] = values.index(card)
