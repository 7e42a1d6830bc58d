"""First to Reverse in a terminal."""

from rich.text import Text

from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import SEAT_COLOURS
from runnerup.envs.first_to_reverse.render import story
from runnerup.envs.first_to_reverse.rules import SEATS, Table
from runnerup.envs.render.pickers import Menu
from runnerup.envs.render.text import faint, name_tag, patch, side_by_side

HOW_TO_PLAY = """\
Everyone races out from space 0 with their own dice. As soon as a pawn reaches its own turnaround \
(U), all head back, and the first one home wins. A pawn that would land on another stays where it \
is. As printed, the game has no decisions; with --option reroll=true you may roll once more."""

_RULES = """\
The seats take turns, and each moves its pawn out from space 0 by the sum of its own dice. A pawn \
that reaches its own turnaround (U) spends the rest of its roll on the way back, and from then on \
all pawns head for 0. A pawn that would land on another stays where it is, and turns nobody \
around; only space 0 holds several. On the way back, a pawn that reaches or passes 0 is home.
The first one home gets a reward of 1. The others play on, but get 0 whatever their places."""
_WITH_REROLL = """\
Having seen your roll, either take it ('move'), or roll all your dice once more ('reroll') and \
take that roll."""
_WITHOUT_REROLL = "You have to take your roll ('move'), so there is nothing to decide."

_SPACES_A_ROW = 60


def board(scene: Scene) -> list[Text]:
    table: Table = scene.table
    end, lines = story.num_spaces(scene), []
    for start in range(0, end, _SPACES_A_ROW):
        spaces = range(start, min(start + _SPACES_A_ROW, end))
        scale = faint("".join(f"{space:<10}" for space in spaces[::10]).rstrip())
        lanes = [Text().join(_slot(scene, seat, at) for at in spaces) for seat in range(SEATS)]
        names = [Text(), *(name_tag(scene, seat) for seat in range(SEATS))]
        lines += side_by_side([names, [scale, *lanes]])
    for seat in range(SEATS):
        racer = f"{story.RACER_NAMES[seat]:14} rolls {story.dice_of(seat):10}"
        turn = f"turns on {scene.setup.turnarounds[seat]:<4}"
        where = story.whereabouts(table, seat)
        lines.append(
            Text.assemble(name_tag(scene, seat), f"  {where:9} ", faint(f"{racer} {turn}"))
        )
    return lines


def rules(scene: Scene) -> str:
    return f"{_RULES}\n{_WITH_REROLL if scene.game.options['reroll'] else _WITHOUT_REROLL}"


def details(scene: Scene) -> list[str]:
    """The status and the board leave nothing out."""
    return []


def picker(scene: Scene) -> Menu:
    return Menu(scene, f"You rolled {scene.table.roll}, {story.prospect(scene.table)}.")


def _slot(scene: Scene, seat: int, space: int) -> Text:
    table: Table = scene.table
    turnaround = scene.setup.turnarounds[seat]
    if space == table.spaces[seat]:
        return patch("<" if table.returning else ">", SEAT_COLOURS[seat])
    return Text("U") if space == turnaround else faint("." if space < turnaround else " ")
