"""A scene as text of 80 columns. It reads the same without its colours."""

from rich.text import Text

from runnerup.envs.core.display.scene import LONGEST_LABEL, Scene
from runnerup.envs.core.display.style import SEAT_COLOURS, ink_on

NAME_COLUMNS = LONGEST_LABEL + 2


def full_text(scene: Scene) -> Text:
    """What just happened, and then how the game stands."""
    events = "".join(f"{event}\n" for event in scene.events())
    return Text.assemble(events and f"{events}\n", position_text(scene))


def position_text(scene: Scene) -> Text:
    heading = Text.assemble((f"{scene.game.title}  ", "bold"), scene.status())
    board = scene.display.board(scene)
    lines = [heading, *(line if isinstance(line, Text) else Text(str(line)) for line in board)]
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def patch(text: str, colour: str) -> Text:
    return Text.assemble((text, f"{ink_on(colour)} on {colour}"))


def faint(text: str) -> Text:
    return Text.assemble((text, "dim"))


def name_tag(scene: Scene, seat: int) -> Text:
    """The seat's number in its colour and its player's name, always as wide."""
    tag = Text.assemble(patch(str(seat), SEAT_COLOURS[seat]), " ", scene.name(seat))
    tag.truncate(NAME_COLUMNS, pad=True)
    return tag


def side_by_side(blocks: list[list[Text]], gap: int = 2) -> list[Text]:
    lines = [Text() for _ in range(max(map(len, blocks)))]
    edge = 0
    for block in blocks:
        for line, part in zip(lines, block, strict=False):
            line.pad_right(edge - line.cell_len)
            line.append(part)
        edge += max((part.cell_len for part in block), default=0) + gap
    return lines
