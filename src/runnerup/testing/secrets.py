"""Checks that a seat gets nothing that it may not know, by way of the game's own `redraw`."""

import copy

import numpy as np

from runnerup.base.arrays import Floats
from runnerup.base.text import listed
from runnerup.envs.core import raw
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.state import State
from runnerup.testing.rules import check_bounds, check_masks
from runnerup.testing.samples import Sample, require, require_of_rows, where

_EVERY_STEP_UP_TO, _THEN_ONE_IN = 32, 7
_PAIRS_A_STEP, _STEPS_AHEAD = 32, 32


def check_observations(sample: Sample) -> None:
    """A seat can't tell a game from its determinizations, and only secrets make those differ."""
    game, has_secrets = sample.game, False
    for step, (batch, _) in enumerate(sample.steps()):
        is_looked_at = step < _EVERY_STEP_UP_TO or step % _THEN_ONE_IN == 0
        for seat in range(game.num_players) if is_looked_at else []:
            other = batch.view(seat).resample(1, seed=step)
            _check_same_view(batch, other, seat)
            check_masks(other)
            check_bounds(other)
            is_same = (_all_that_is_seen(batch) == _all_that_is_seen(other)).all(axis=1)
            if game.traits.information == "perfect":
                fault = (
                    f"its information is perfect, but redraw for seat {seat} changes what is seen"
                )
                require_of_rows(batch, is_same, fault)
            if not has_secrets and not is_same.all():
                again = batch.view(seat).resample(1, seed=step + 1)
                has_secrets = not np.array_equal(_all_that_is_seen(other), _all_that_is_seen(again))
    require(
        has_secrets or game.traits.information == "perfect",
        "its information is imperfect, but what the other seats observe after a redraw never "
        "depends on table.seed: either redraw leaks their secrets, or they don't observe them",
    )


def _all_that_is_seen(batch: Batch) -> Floats:
    return np.hstack([batch.observations.reshape(len(batch), -1), batch.global_states()])


def _check_same_view(batch: Batch, other: Batch, seat: int) -> None:
    leak = f"changes when what seat {seat} doesn't know is redrawn, so it is a leak"
    same = batch.observations[:, seat] == other.observations[:, seat]
    for name, field in [] if same.all() else batch.game.observation_layout.items():
        require_of_rows(batch, same[:, field.slice].all(axis=1), f"the observation's {name} {leak}")
    same = batch.masks[:, seat] == other.masks[:, seat]
    require_of_rows(batch, same.all(axis=1), f"the seat's mask {leak}")
    for name in ("returns", "done", "steps"):
        same = raw.tables(batch)[name] == raw.tables(other)[name]
        require_of_rows(batch, same.reshape(len(batch), -1).all(axis=1), f"redraw changes {name}")


def check_determinizations(sample: Sample) -> None:
    """They depend only on what the seat has seen, or search would cheat."""
    for state in sample.states:
        for seat in range(sample.game.num_players):
            alike = state, state.resample(seat, 2)
            ours, theirs = (raw.tables(each.resample(seat, 1)) for each in alike)
            for name in ours.dtype.names or ():
                require(
                    np.array_equal(ours[name], theirs[name]),
                    f"redraw for seat {seat} leaks, since table.{name} then depends on the secrets "
                    f"that it replaced, or on their order, {where(state)}",
                )


def check_games_that_looked_alike(sample: Sample) -> None:
    """This finds a secret that `redraw` never touches, in a game whose openings recur."""
    game = sample.game
    histories = np.zeros((sample.games, game.num_players), np.int64)
    for step, (batch, actions) in enumerate(sample.steps()):
        returns, is_any_pair = raw.tables(batch)["returns"], False
        for seat in range(game.num_players):
            seen = [histories[:, seat], batch.observations[:, seat], batch.masks[:, seat], returns]
            firsts: dict[bytes, int] = {}
            for row in range(len(batch)):
                key = b"".join(part[row].tobytes() for part in seen)
                histories[row, seat] = firsts.setdefault(key, row)
            later = np.flatnonzero(histories[:, seat] != np.arange(len(batch)))[:_PAIRS_A_STEP]
            if len(later):
                alike = [*map(batch.state, histories[later, seat])]
                _check_same_futures([*map(batch.state, later)], alike, seat)
                is_any_pair = True
        if not is_any_pair or step == _EVERY_STEP_UP_TO:
            return
        histories = histories * game.num_actions + actions


def check_steps_that_look_alike(sample: Sample) -> None:
    """This finds the step from which `redraw` leaves a secret alone, however rare each game is.

    A game and its determinization take one step each. Many such pairs still look alike.
    """
    game = sample.game
    for step, (batch, actions) in enumerate(sample.steps()):
        if step == _EVERY_STEP_UP_TO or game.traits.information == "perfect":
            return
        seat = step % game.num_players
        true, other = copy.deepcopy(batch), batch.view(seat).resample(1, seed=step)
        raw.tables(other)["seed"] = true.seeds  # So that chance seldom tells them apart.
        # Rivals move alike where they can, but in every other game as they please.
        is_legal = np.take_along_axis(other.masks, actions[..., None], axis=2)[..., 0]
        is_legal[::2, np.arange(game.num_players) != seat] = False
        other.step(np.where(is_legal, actions, other.random_actions()))
        true.step(actions)
        same = (true.observations[:, seat] == other.observations[:, seat]).all(axis=1)
        same &= (true.masks[:, seat] == other.masks[:, seat]).all(axis=1)
        same &= (raw.tables(true)["returns"] == raw.tables(other)["returns"]).all(axis=1)
        if len(rows := np.flatnonzero(same & ~true.done & ~other.done)[:_PAIRS_A_STEP]):
            _check_same_futures([*map(true.state, rows)], [*map(other.state, rows)], seat)


def _check_same_futures(states: list[State], alike: list[State], seat: int) -> None:
    pairs = [[state.resample(seat, 1) for state in each] for each in (states, alike)]
    ours, theirs = map(states[0].game.batch_from, pairs)
    for _ in range(_STEPS_AHEAD):
        same = (_all_that_is_seen(ours) == _all_that_is_seen(theirs)).all(axis=1)
        same &= (ours.masks == theirs.masks).all(axis=(1, 2))
        same &= (ours.final.returns == theirs.final.returns).all(axis=1)
        if not same.all():
            row = same.argmin()
            one, other = (raw.tables(each[row]) for each in pairs)
            kept = [name for name in one.dtype.names or () if (one[name] != other[name]).any()]
            raise AssertionError(
                f"redraw keeps something that seat {seat} hasn't observed, so it is a leak: "
                f"look at the table's {listed(kept)}, {where(states[row])}"
            )
        if ours.done.all():
            return
        actions = ours.random_actions()
        for each in (ours, theirs):
            each.step(actions)
