"""Checks that a seat is shown only what it knows."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from runnerup.envs.render import require_extra
from runnerup.envs.render.scene import Scene, scene_of
from runnerup.envs.render.text import full_text
from runnerup.testing.samples import Sample, require, some_steps, where


def check_text(sample: Sample) -> None:
    for true, other in _pairs(sample, steps=8):
        require(full_text(true) == full_text(other), _leak("text", true))
        full_text(dataclasses.replace(true, seat=None))
        if true.seat in true.state.to_act:
            ours, theirs = (scene.part("picker")(scene) for scene in (true, other))
            shown = [(picker.question, picker.lines()) for picker in (ours, theirs)]
            require(shown[0] == shown[1], _leak("menu", true))


def check_pictures(sample: Sample) -> None:
    """Without the render extra there are none to check."""
    try:
        require_extra()
    except ModuleNotFoundError:
        return
    from runnerup.envs.render.picture import picture

    seats = sample.game.num_players
    for index, (true, other) in enumerate(_pairs(sample, steps=4)):
        if true.seat == index // seats % seats:  # Drawing is slow, so each step has one seat.
            require(np.array_equal(picture(true), picture(other)), _leak("picture", true))


def _pairs(sample: Sample, steps: int) -> Iterator[tuple[Scene, Scene]]:
    """A seat's scene, and the same with a determinization in place of each state."""
    record = sample.records[0]
    for step in some_steps(record, steps):
        for seat in range(sample.game.num_players):
            scene = scene_of(record, seat, step)
            others = [state.resample(seat, seed) for seed, state in enumerate(scene.states)]
            yield scene, dataclasses.replace(scene, states=others)


def _leak(what: str, scene: Scene) -> str:
    return f"seat {scene.seat}'s {what} leaks what it doesn't know, {where(scene.state)}"
