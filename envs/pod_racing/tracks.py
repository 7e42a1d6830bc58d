"""Pod Racing's tracks. The rules that we have show no board, so all of these are ours."""

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Ints
from runnerup.envs.kernels.compiling import fast_kernel
from runnerup.envs.kernels.streams import below
from runnerup.envs.pod_racing.table import (
    ASTEROIDS,
    GRID_SPACES,
    LONGEST_TRACK,
    SHORTEST_TRACK,
    SOLAR_SYSTEM,
    TERRAIN_LETTERS,
)

BUILT_IN = {
    "grand_final": "......SSSSS....AAAAAAFFFF......OOOOO....AAA..SSSSS",
    "deep_space": "..................................................",
    "asteroid_belt": ".....AAAAAAA...FFF..AAAAAAAA....AAAAAFFFF...AAAA..",
    "home_worlds": "....SSSSOOOOOO...SSSSSS..OOOOOOO....SSSSSOOOO..SSS",
}
RANDOM = "random"
RANDOM_LENGTH = 50
SHORTEST_OPEN = 2
LONGEST_OPEN = 5, 7, 7, 15, 40, 40  # A track draws one, so that some are busy and some nearly bare.
SHORTEST_REGION, LONGEST_REGION = 3, 6


def checked_track(track: object) -> str:
    """The `track` option in its plain spelling: a name, or letters."""
    names = [*BUILT_IN, RANDOM]
    if name := checks.meant(track, names):
        return name
    if isinstance(track, str) and len(track) <= LONGEST_TRACK and not _is_letters(track):
        raise checks.unknown("track", track, names, [f"a string of the letters {TERRAIN_LETTERS}"])
    return checked_letters(track, SHORTEST_TRACK, LONGEST_TRACK)


def letters_of(track: str) -> str:
    """A random track is open until its game begins."""
    return "." * RANDOM_LENGTH if track == RANDOM else BUILT_IN.get(track, track)


def checked_letters(track: object, fewest: int, most: int) -> str:
    if isinstance(track, str):
        checks.integer("the length of the track", len(track.strip()), fewest, most)
        if _is_letters(track):
            return track.strip().upper()
    raise ValueError(f"track must be letters of {TERRAIN_LETTERS}, not {checks.shown(track)}")


def _is_letters(track: str) -> bool:
    return set(track.strip()) <= set(TERRAIN_LETTERS + TERRAIN_LETTERS.lower())


def write_letters(letters: str, terrain: Ints) -> None:
    terrain[GRID_SPACES : GRID_SPACES + len(letters)] = list(map(TERRAIN_LETTERS.index, letters))


@fast_kernel
def lay_random_track(terrain: Ints, finish: int, key: np.uint64) -> None:
    """Stretches of open road and regions of any terrain, by turns."""
    space, longest_open = GRID_SPACES, LONGEST_OPEN[below(key, 0, len(LONGEST_OPEN))]
    while space < finish:
        draw = 3 * space
        space += between(key, draw, SHORTEST_OPEN, longest_open)
        end = space + between(key, draw + 1, SHORTEST_REGION, LONGEST_REGION)
        region = between(key, draw + 2, ASTEROIDS, SOLAR_SYSTEM)
        for covered in range(space, min(end, finish)):
            terrain[covered] = region
        space = end


@fast_kernel
def between(key: np.uint64, draw: int, lowest: int, highest: int) -> int:
    return lowest + below(key, draw, highest - lowest + 1)
