"""Shapes and lettering with smooth edges, on pygame."""

import functools
import itertools
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import matplotlib
import numpy as np
import pygame

from runnerup.envs.core.display.canvas import Box, Canvas, Point
from runnerup.envs.core.display.style import BACKGROUND, HEIGHT, INK, WIDTH, Image

# pygame's shapes have hard edges, so all is drawn this much larger and then shrunk.
_ZOOM = 2


class PygameCanvas(Canvas):
    def __init__(self) -> None:
        self._surface = pygame.Surface((WIDTH * _ZOOM, HEIGHT * _ZOOM), depth=32)
        self._surface.fill(BACKGROUND)
        pygame.font.init()
        # Fonts die with `pygame.quit()`, which any other environment may call: keep none for long.
        self._font = functools.cache(_open_font)

    def box(self, box: Box, colour: str, radius: float = 0, outline: float = 0) -> None:
        left, top, right, bottom = map(_zoomed, (box.left, box.top, box.right, box.bottom))
        rectangle = (left, top, right - left, bottom - top)
        pygame.draw.rect(self._surface, colour, rectangle, _zoomed(outline), _zoomed(radius))

    def disc(self, centre: Point, radius: float, colour: str, outline: float = 0) -> None:
        spot = [_zoomed(measure) for measure in centre]
        pygame.draw.circle(self._surface, colour, spot, _zoomed(radius), _zoomed(outline))

    def polygon(self, corners: Iterable[Point], colour: str) -> None:
        pygame.draw.polygon(self._surface, colour, [(_zoomed(x), _zoomed(y)) for x, y in corners])

    def line(self, points: Iterable[Point], colour: str, width: float) -> None:
        """pygame's own wide lines lack round ends and joints."""
        for (x, y), (next_x, next_y) in itertools.pairwise(points):
            angle = math.atan2(next_y - y, next_x - x)
            dx, dy = math.sin(angle) * (width - 0.5) / 2, -math.cos(angle) * (width - 0.5) / 2
            sides = [(x + dx, y + dy), (next_x + dx, next_y + dy)]
            self.polygon([*sides, (next_x - dx, next_y - dy), (x - dx, y - dy)], colour)
            self.disc((x, y), width / 2, colour)
            self.disc((next_x, next_y), width / 2, colour)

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
        points = _zoomed(size)
        while points > 1 and self._font(points, bold).size(text)[0] > room * _ZOOM:
            points -= 1
        font = self._font(points, bold)
        width, height = font.size(text)
        if width:
            left = _zoomed(at[0]) - {"left": 0, "centre": width // 2, "right": width}[align]
            top = _zoomed(at[1]) - height // 2
            self._surface.blit(font.render(text, True, colour), (left, top))
        return width / _ZOOM

    def pixels(self) -> Image:
        shrunk = pygame.transform.smoothscale(self._surface, (WIDTH, HEIGHT))
        flat = np.frombuffer(pygame.image.tobytes(shrunk, "RGB"), np.uint8)
        return flat.reshape(HEIGHT, WIDTH, 3).copy()


def _zoomed(measure: float) -> int:
    return round(measure * _ZOOM)


def _open_font(points: int, bold: bool) -> pygame.font.Font:
    """Matplotlib's DejaVu is the same on every machine; pygame's own font comes only in bold."""
    file = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return pygame.font.Font(Path(matplotlib.get_data_path(), "fonts", "ttf", file), points)
