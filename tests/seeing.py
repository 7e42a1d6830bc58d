"""Helpers for the tests of records, rendering and play."""

import functools
import io
import random

import runnerup
from runnerup.envs.core.display.scene import Scene
from tests.support import play, random_moves


@functools.cache
def _random_record(game, seed):
    record, rng = runnerup.Record(game, seed), random.Random(seed)
    while not record.done:
        record.step(random_moves(record.state(), rng))
    return record


def random_record(game, seed=0):
    return _random_record(game, seed).copy()


def first_steps(record, count):
    shorter = runnerup.Record(record.game, record.seed, record.players)
    for actions in record._actions[:count]:
        shorter.step(actions)
    return shorter


def as_determinized_for(seat, record):
    """The record with each of its states swapped for one that `seat` can't tell from it."""
    twin = record.copy()
    twin._states = [state.resample(seat, step) for step, state in enumerate(record._states)]
    return twin


def scene_after(state, moves, seat=None):
    after = state.copy()
    play(after, moves)
    return Scene([state, after], list("ABCDEF"), seat)


def type_in(monkeypatch, *lines):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
