"""What a display draws on. It needs no pygame, so a game's words and pictures can share a file."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Protocol, TypeAlias

from runnerup.envs.core.display.style import INK, WIDTH

Point: TypeAlias = tuple[float, float]


class Box(NamedTuple):
    """A rectangle on a `Canvas`, in pixels from the top left corner."""

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Box":
        """The box of that size with that centre."""
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @property
    def right(self) -> float:
        """The x of its right edge."""
        return self.left + self.width

    @property
    def bottom(self) -> float:
        """The y of its lower edge."""
        return self.top + self.height

    @property
    def centre(self) -> Point:
        """The point in its middle."""
        return self.at(0.5, 0.5)

    def at(self, across: float, down: float) -> Point:
        """The point at these shares of the width and the height."""
        return self.left + across * self.width, self.top + down * self.height

    def inset(self, margin: float) -> "Box":
        """The box that lies `margin` inside this one."""
        return Box.around(self.centre, self.width - 2 * margin, self.height - 2 * margin)

    def split(self, columns: int, rows: int = 1, gap: float = 12) -> list["Box"]:
        """Equal parts, in reading order."""
        across, down = (self.width + gap) / columns, (self.height + gap) / rows
        return [
            Box(self.left + column * across, self.top + row * down, across - gap, down - gap)
            for row in range(rows)
            for column in range(columns)
        ]

    def cut_off_bottom(self, height: float, gap: float = 12) -> tuple["Box", "Box"]:
        """An upper box, and a lower one of that height."""
        upper = self._replace(height=self.height - height - gap)
        return upper, self._replace(top=self.bottom - height, height=height)


class Canvas(Protocol):
    """A picture of 960 by 600 pixels. A point is `(x, y)`, and a colour is like `"#f0e442"`."""

    def box(self, box: Box, colour: str, radius: float = 0, outline: float = 0) -> None:
        """A rectangle, with corners of that radius. `outline` is a line's width; 0 fills."""

    def disc(self, centre: Point, radius: float, colour: str, outline: float = 0) -> None:
        """A circle, which is filled unless it has an `outline`."""

    def polygon(self, corners: Iterable[Point], colour: str) -> None:
        """A filled polygon."""

    def line(self, points: Iterable[Point], colour: str, width: float) -> None:
        """A line through the points, with round ends and joints."""

    def text(
        self,
        text: str,
        at: Point,
        size: float,
        colour: str = INK,
        *,
        align: Literal["left", "centre", "right"] = "left",
        bold: bool = False,
        room: float = WIDTH,
    ) -> float:
        """Write one line whose middle is at that height, shrunk to `room`. Returns its width."""
