"""Pod Racing's tracks. The rules that we have show no board, so all of these are ours."""

import numpy as np

from runnerup.envs.core import checks
from runnerup.envs.core.arrays import Ints
from runnerup.envs.core.compiling import kernel
from runnerup.envs.core.streams import below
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


def letters_of(track: object) -> str:
    """The letters of the `track` option. A random track is open until its game begins."""
    if isinstance(track, str) and track == RANDOM:
        return "." * RANDOM_LENGTH
    if isinstance(track, str) and not set(track) <= set(TERRAIN_LETTERS):
        if track not in BUILT_IN:
            known = [*BUILT_IN, RANDOM, f"a string of the letters {TERRAIN_LETTERS}"]
            raise checks.unknown("track", track, known)
        return BUILT_IN[track]
    return checked_letters(track, SHORTEST_TRACK, LONGEST_TRACK)


def checked_letters(track: object, fewest: int, most: int) -> str:
    if not isinstance(track, str) or not set(track) <= set(TERRAIN_LETTERS):
        raise ValueError(f"track must be letters of {TERRAIN_LETTERS}, not {checks.shown(track)}")
    checks.integer("the length of the track", len(track), fewest, most)
    return track


def write_letters(letters: str, terrain: Ints) -> None:
    terrain[GRID_SPACES : GRID_SPACES + len(letters)] = list(map(TERRAIN_LETTERS.index, letters))


@kernel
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


@kernel
def between(key: np.uint64, draw: int, lowest: int, highest: int) -> int:
    return lowest + below(key, draw, highest - lowest + 1)
