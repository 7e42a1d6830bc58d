"""The one look of all pictures, and the colours that text shares with them.

Colour never carries a meaning alone: pieces bear their seat's number, and terrain has a pattern.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[np.uint8]

WIDTH, HEIGHT = 960, 600
STEPS_PER_SECOND = 2

BACKGROUND = "#12161f"
PANEL = "#1c2230"
CELL = "#283042"
LINE = "#46516b"
MUTED = "#97a1b8"
INK = "#f2f4f8"
PAPER = "#f4efe2"

# Okabe and Ito's colours for colour-blind readers. The first four are First to Reverse's own.
SEAT_COLOURS = ["#f0e442", "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#56b4e9"]
NEUTRAL = "#d9dde6"


def blend(colour: str, other: str, share: float) -> str:
    """`colour` with that share of `other` mixed in."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(ours + share * (theirs - ours)) for ours, theirs in pairs).hex()


def ink_on(colour: str) -> str:
    """Dark or light, whichever is easier to read on `colour`."""
    red, green, blue = channels(colour)
    return BACKGROUND if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else INK


def channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])
