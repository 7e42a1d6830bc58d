"""Why First? in a terminal."""

import re

from rich.text import Text

from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import NEUTRAL
from runnerup.envs.core.display.wording import counted
from runnerup.envs.render.pickers import Menu
from runnerup.envs.render.text import NAME_COLUMNS, faint, name_tag, patch
from runnerup.envs.why_first.render import story
from runnerup.envs.why_first.rules import HIGHEST_SPACE, LOWEST_SPACE, SECOND, Table

HOW_TO_PLAY = """\
In each round, everyone at once plays a card on a figure: '+3 on 1' moves seat 1's figure three \
spaces on, and '-2 on me' your own two back. Your last card has to go on your own figure. Then \
whoever is on the second-farthest space scores its number, and a new stage begins. In the end the \
second-highest total wins."""

_SPACES = range(LOWEST_SPACE, HIGHEST_SPACE + 1)


def board(scene: Scene) -> list[Text]:
    scale = f"{LOWEST_SPACE:<{-LOWEST_SPACE}}0{HIGHEST_SPACE:>{HIGHEST_SPACE}}"
    heading = faint(f"{'':{NAME_COLUMNS}} {scale} {'space':9}{'total':10}cards")
    return [heading, *(_row(scene, figure) for figure in story.figures(scene))]


def rules(scene: Scene) -> str:
    setup = scene.setup
    deck = ", ".join(
        f"{copies} of {value:+d}"
        for value, copies in zip(setup.values, setup.deck, strict=True)
        if copies
    )
    lines = [
        f"The game has {counted(setup.num_stages, 'stage')}. Each puts all figures on space 0, and "
        f"deals everyone {setup.num_rounds} cards from the whole deck: {deck}. In each round, all "
        "at once play a card on a figure. A move names the card, and then the figure's seat. Your "
        "last card goes on your own figure. A figure moves by the sum of its cards, within "
        f"{LOWEST_SPACE} to {HIGHEST_SPACE}. When a stage ends, each figure on the second-farthest "
        "occupied space adds that space's number to its total. If all share one space, none does.",
        "In the end the second-highest total wins. Equal totals count as one, so of 9, 9 and 4 the "
        "4 wins; if all are equal, all win. Each of k winners gets a reward of 1/k, and the others "
        "get 0.",
    ]
    if scene.game.num_players < setup.num_figures:
        lines.append(
            "Leo is a dummy, who plays a hidden card on himself in all rounds but the last. You "
            "may play cards on him too. He scores and wins like a player."
        )
    return "\n".join([*lines, "The board marks who is 2nd just now, and ?? is a hidden card."])


def details(scene: Scene) -> list[str]:
    """The cards played, which are all that the board leaves out."""
    table: Table = scene.table
    rounds = range(table.rounds_played) or [scene.setup.num_rounds - 1]
    stage = "" if table.rounds_played else " of the stage before"
    return [
        f"Round {past + 1}{stage}: " + "; ".join(story.told(scene, play) for play in plays) + "."
        for past in rounds
        if (plays := story.plays_in(scene, past))
    ]


def picker(scene: Scene) -> Menu:
    def in_full(typed: str) -> str:
        return re.sub(r"^(?=\d)", "+", re.sub(r"on(me|you)$", f"on{scene.seat}", typed))

    if scene.table.rounds_played == scene.setup.num_rounds - 1:
        return Menu(scene, "Your last card goes on your own figure.", in_full)
    return Menu(scene, "Which card, and on whose figure?", in_full)


def _row(scene: Scene, figure: int) -> Text:
    table: Table = scene.table
    piece = patch(story.label(scene, figure), story.colour(scene, figure))
    track = [
        piece if space == table.figures[figure] else faint("." if space else "|")
        for space in _SPACES
    ]
    leo = Text.assemble(patch("L", NEUTRAL), f"{' Leo':{NAME_COLUMNS - 1}}")
    return Text.assemble(
        leo if story.is_leo(scene, figure) else name_tag(scene, figure),
        " ",
        *track,
        f" {table.figures[figure]:>3} ",
        _if_second(table.figure_standings[figure]),
        f" {table.totals[figure]:>4} ",
        _if_second(table.total_standings[figure]),
        "   ",
        " ".join(card or "??" for card in story.cards_of(scene, figure)),
    )


def _if_second(standing: int) -> Text:
    return Text.assemble(("2nd", "bold")) if standing == SECOND else Text("   ")
