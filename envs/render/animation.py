"""Pictures as GIF and PNG files."""

import io
from collections.abc import Iterable

import PIL.Image

from runnerup.envs.core.display.style import Image

_LAST_FRAME_SECONDS = 4


def gif(frames: Iterable[Image], seconds_each: float) -> bytes:
    """An animation that rests on its last frame, and then starts again."""
    first, *others = map(_with_palette, frames)
    seconds = [*[seconds_each] * len(others), max(seconds_each, _LAST_FRAME_SECONDS)]
    durations = [round(1000 * each) for each in seconds]
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    return file.getvalue()


def png(frame: Image) -> bytes:
    file = io.BytesIO()
    _with_palette(frame).save(file, "PNG")
    return file.getvalue()


def _with_palette(frame: Image) -> PIL.Image.Image:
    # An octree gives flat colours the same value in each frame, so only changes are stored.
    return PIL.Image.fromarray(frame).quantize(255, PIL.Image.Quantize.FASTOCTREE)
