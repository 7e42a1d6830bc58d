"""Plays every game to its end. Prints a checksum of each, and how many kernels it compiled."""

import json
import sys
import zlib
from pathlib import Path

from numba.core import event

import runnerup


def checksum_of_random_games(name: str) -> int:
    batch, checksum = runnerup.make_game(name).new_batch(4, seed=0, auto_reset=False), 0
    while not batch.done.all():
        rewards, _ = batch.step(batch.random_actions())
        for array in (rewards, batch.observations, batch.masks):
            checksum = zlib.crc32(array.tobytes(), checksum)
    return checksum


if __name__ == "__main__":
    assert Path(runnerup.__file__).is_relative_to(sys.prefix), "this is not the installed package"
    with event.install_recorder("numba:compile") as recorder:
        games = {name: checksum_of_random_games(name) for name in runnerup.games()}
    compiled = sum(happening.is_start for _, happening in recorder.buffer)
    print(json.dumps({"games": games, "compiled": compiled}))
