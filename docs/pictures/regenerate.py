"""Draw the pictures in this folder anew: python docs/pictures/regenerate.py"""

from pathlib import Path

import numpy as np
import PIL.Image

import runnerup
from runnerup.console.seating import play_out
from runnerup.envs.core.files import write_atomically
from runnerup.envs.render.animation import gif, png

SEED = 7
PLAYERS = ["ppo", "heuristic", "ppo", "random"]
FRAMES, SECONDS_EACH = 26, 0.9
SIZE_IN_THE_OVERVIEW = (640, 400)


def played(name):
    record = runnerup.Record(runnerup.make_game(name), SEED, PLAYERS)
    play_out(record)
    return record


def picture(record, share):
    """The game when that share of its steps has been played."""
    return runnerup.render_image(record, step=round(share * record.num_steps))


def overview(records, share):
    """All games, two to a row."""
    images = [PIL.Image.fromarray(picture(record, share)) for record in records]
    small = [image.resize(SIZE_IN_THE_OVERVIEW, PIL.Image.Resampling.HAMMING) for image in images]
    return np.vstack([np.hstack(small[first : first + 2]) for first in range(0, len(small), 2)])


def regenerate(folder):
    records = [played(name) for name in runnerup.games()]
    for record in records:
        write_atomically(folder / f"{record.game.name}.png", png(picture(record, 0.68)))
    frames = (overview(records, share) for share in np.linspace(0, 1, FRAMES))
    write_atomically(folder / "games.gif", gif(frames, SECONDS_EACH))


if __name__ == "__main__":
    regenerate(Path(__file__).parent)
