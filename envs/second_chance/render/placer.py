"""Placing a tile by hand: pick it, turn it, flip it and move it over a preview of the grid."""

import re
from typing import ClassVar

import numpy as np
from rich.text import Text

from runnerup.base import checks
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.display.style import INK, SEAT_COLOURS
from runnerup.envs.render.pickers import DIRECTIONS, Picker, squeezed
from runnerup.envs.render.text import faint, patch, side_by_side
from runnerup.envs.second_chance.render import story
from runnerup.envs.second_chance.render.grids import (
    COLUMN_LETTERS,
    grid_lines,
    marks_of,
    row_numbers,
    tile_lines,
)
from runnerup.envs.second_chance.render.sheets import sheet_of
from runnerup.envs.second_chance.shapes import CENTRE, ORIENTATIONS, SIDE, SQUARES, square_name
from runnerup.envs.second_chance.table import PLACE, SLOTS, START, Table

_QUESTIONS = [
    "Draw your starting tile so that it covers the centre, e5.",
    "Draw one of the two cards.",
    "Neither card fits, but your second chance does. Draw it.",
]
_CONTROLS = [
    ("arrows", "up, left 3, at c4", "move it"),
    ("space", "turn", "turn it clockwise"),
    ("/", "flip", "mirror it"),
    ("Tab", "pick, pick 2", "take the other card"),
    (".", "next", "go to the next fit"),
    ("Enter", "place", "draw it here"),
]
_SQUARE = f"[{COLUMN_LETTERS}][1-{SIDE}]"
_COMMAND = re.compile(
    rf"(?P<direction>{'|'.join(DIRECTIONS)})(?P<distance>\d)?|at(?P<square>{_SQUARE})"
    r"|pick(?P<card>[12])?|turn|flip|next|place"
)
_CLASH = SEAT_COLOURS[1]


class TilePlacer(Picker):
    """The tile in hand is a slot, an orientation, and the row and column of its box."""

    instructions = (
        "Move the tile with the keys or the words beside the grid; several words may share a line. "
        "'at' places the top left corner of the tile's box. "
        "Or type the squares to cover, in any order, as in 'a1 b1 b2'."
    )
    keys: ClassVar = {" ": "turn", "/": "flip", "tab": "pick", ".": "next"}

    def __init__(self, scene: Scene) -> None:
        table: Table = scene.table
        super().__init__(scene, _QUESTIONS[table.phase])
        assert scene.seat is not None
        cards = table.revealed if table.phase == PLACE else [table.own_cards[scene.seat]]
        self._shapes = [story.shape_of(scene, card) for card in cards]
        self._sheet = sheet_of(scene, scene.seat)
        self._at_start = table.phase == START
        self._actions = {frozenset(name.split()): action for action, name in self.names.items()}
        self.select(next(iter(self.names)))

    def lines(self) -> list[Text]:
        marks, empty = marks_of(self._sheet), self._sheet.empty
        for square in self._squares():
            marks[square] = patch("[]", INK) if square in empty else patch("><", _CLASH)
        grid = side_by_side([row_numbers(blank_lines=1), grid_lines(marks)], gap=1)
        cards = []
        for slot, shape in enumerate(self._shapes):
            title = f"card {slot + 1}" if len(self._shapes) > 1 else "card"
            label = Text.assemble((f">{title}", "reverse")) if slot == self._slot else faint(title)
            cards.append([label, *tile_lines(shape.orientations[0])])
        beside = [*side_by_side(cards, gap=4), Text()]
        controls = [
            faint(f"{key:7}{words:19}{effect}")
            for key, words, effect in _CONTROLS
            if key != "Tab" or len(self._shapes) > 1
        ]
        verdict = self._obstacle() or f"It fits on {' '.join(map(square_name, self._squares()))}."
        return [*side_by_side([grid, [*beside, *controls]], gap=4), Text(verdict)]

    def select(self, action: int) -> None:
        parts = np.unravel_index(action, (SLOTS, ORIENTATIONS, SIDE, SIDE))
        self._slot, self._orientation, self._row, self._column = map(int, parts)

    def answer(self, typed: str) -> int | None:
        wanted = squeezed(typed.replace(",", " ")) or "place"
        if re.fullmatch(f"({_SQUARE})+", wanted):
            squares = frozenset(re.findall(_SQUARE, wanted))
            if squares not in self._actions:
                raise ValueError(f"No card can be drawn on {checks.shown(typed)}.")
            return self._actions[squares]
        if _COMMAND.sub("", wanted):
            raise ValueError(
                f"{checks.shown(typed)} is neither squares (a1 to i9) nor listed words."
            )
        for command in _COMMAND.finditer(wanted):
            if command[0] == "place":
                if obstacle := self._obstacle():
                    raise ValueError(obstacle)
                return self._action()
            self._obey(command)
        return None

    def _obey(self, command: re.Match[str]) -> None:
        turns, is_mirrored = self._orientation % 4, self._orientation >= 4
        if command["direction"]:
            down, across = DIRECTIONS[command["direction"]]
            self._row += down * int(command["distance"] or 1)
            self._column += across * int(command["distance"] or 1)
        elif command["square"]:
            letter, number = command["square"][0], command["square"][1]
            self._row, self._column = int(number) - 1, COLUMN_LETTERS.index(letter)
        elif command[0] == "turn":
            self._orientation = 4 * is_mirrored + (turns + 1) % 4
        elif command[0] == "flip":
            # Seen in a mirror, its turns so far run the other way.
            self._orientation = 4 * (not is_mirrored) + -turns % 4
        elif command[0] == "next":
            self._go_to_next_fit()
        else:
            slot = int(command["card"]) - 1 if command["card"] else self._slot + 1
            self._slot, self._orientation = slot % len(self._shapes), 0
        self._keep_inside()

    def _go_to_next_fit(self) -> None:
        way = self._slot * ORIENTATIONS + self._orientation
        here = self._action() or way * SQUARES + self._row * SIDE + self._column
        self.select(min(self.names, key=lambda action: (action <= here, action)))

    def _keep_inside(self) -> None:
        cells = self._shapes[self._slot].orientations[self._orientation]
        self._row = min(max(self._row, 0), SIDE - 1 - max(row for row, _ in cells))
        self._column = min(max(self._column, 0), SIDE - 1 - max(column for _, column in cells))

    def _squares(self) -> list[int]:
        corner = self._row * SIDE + self._column
        return [corner + offset for offset in self._shapes[self._slot].offsets(self._orientation)]

    def _action(self) -> int | None:
        """The one legal action that covers these squares, whichever way the tile came there."""
        return self._actions.get(frozenset(map(square_name, self._squares())))

    def _obstacle(self) -> str | None:
        if self._action() is not None:
            return None
        if self._at_start and CENTRE not in self._squares():
            return "It has to cover e5."
        return "It overlaps a tile where you see ><."
