"""Checks that a game's axes and pointers are what it declares them to be."""

import numpy as np

from runnerup.agents.structure.axes import axes_of
from runnerup.envs.core.structure import SEAT, SEAT_NUMBER
from runnerup.testing.samples import Sample, require, require_of_rows


def check_seats(sample: Sample) -> None:
    """A field that lists the seats from one's own on can't always look the same to them all."""
    game = sample.game
    for axis in (SEAT, SEAT_NUMBER):
        size = game.observation_layout.axis_sizes.get(axis, game.num_players)
        fits = size >= game.num_players if axis == SEAT else size == game.num_players
        require(fits, f"the axis {axis} has size {size}, not one for each seat")

    fields = {name: each for name, each in game.observation_layout.items() if SEAT in each.axes}
    tell_seats_apart, depend_on_the_observer = set(), set()
    opening = game.new_state(sample.seed).observe(0)
    for batch, _ in sample.steps() if fields else ():
        for name, field in fields.items():
            values = field.read(batch.observations)
            has_changed = (values != field.read(opening)).any()
            if has_changed and np.ptp(values, axis=2 + field.axes.index(SEAT)).any():
                tell_seats_apart.add(name)
            if np.ptp(values, axis=1).any():
                depend_on_the_observer.add(name)
    if misnamed := tell_seats_apart - depend_on_the_observer:
        raise AssertionError(
            f"the observation's {min(misnamed)} is the same for every seat, so it doesn't begin "
            f"with one's own: its axis is {SEAT_NUMBER}, not {SEAT}"
        )


def check_pointers(sample: Sample) -> None:
    """Where moves have no logits of their own, one that points at nothing can't be learnt."""
    game, axes = sample.game, axes_of(sample.game)
    if game.structure.chosen_by is None:
        return
    for batch, _ in sample.steps(min(sample.games, 32)):
        observations = batch.observations.reshape(-1, game.observation_size)
        legal = batch.masks.reshape(-1, game.num_actions)
        ones = np.ones((len(legal), *axes.score_shape), np.float32)
        is_blind = legal & (axes.logits(ones, observations, legal) == 0)
        holds = ~is_blind[:, : game.wait_action].any(axis=1).reshape(batch.to_act.shape)
        fault = "a legal move of seat {seat} points at nothing, by the marks that chosen_by picks"
        require_of_rows(batch, holds, fault)
