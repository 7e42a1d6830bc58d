"""Checks that a seat is shown only what it knows."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.records import Record
from runnerup.envs.render import require_extra
from runnerup.envs.render.pickers import picker_of
from runnerup.envs.render.scene import scene_of
from runnerup.envs.render.text import full_text
from runnerup.testing.samples import Sample, require, some_steps, where

_GAMES_A_PICTURE = 256


def check_text(sample: Sample) -> None:
    for true, other in _pairs(sample.records, steps=8):
        require(full_text(true) == full_text(other), _leak("text", true))
        if true.seat == 0:
            full_text(dataclasses.replace(true, seat=None))
        prompts = {scene.state.view(true.seat or 0).text(0) for scene in (true, other)}
        require(len(prompts) == 1, _leak("view's text", true))
        if true.seat in true.state.to_act:
            ours, theirs = picker_of(true), picker_of(other)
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
    for index, (true, other) in enumerate(
        _pairs(sample.records[: 1 + sample.games // _GAMES_A_PICTURE], steps=4)
    ):
        if true.seat == index // seats % seats:  # Drawing is slow, so each step has one seat.
            require(np.array_equal(picture(true), picture(other)), _leak("picture", true))


def _pairs(records: list[Record], steps: int) -> Iterator[tuple[Scene, Scene]]:
    """A seat's scene, and the same with a determinization in place of each state."""
    for record, step in ((each, step) for each in records for step in some_steps(each, steps)):
        for seat in range(record.game.num_players):
            scene = scene_of(record, seat, step)
            others = [state.resample(seat, seed) for seed, state in enumerate(scene.states)]
            yield scene, dataclasses.replace(scene, states=others)


def _leak(what: str, scene: Scene) -> str:
    return f"seat {scene.seat}'s {what} leaks what it doesn't know, {where(scene.state)}"
