"""Random play over random options, with the invariants checked. `make soak` runs it."""

import random

import numpy as np

from tests.faults import invariants
from tests.faults.options import random_game

_STEPS_A_BATCH = 400  # At least; a batch goes on until each of its rows has finished a game.
_CLOSE_LOOK_EVERY = 16


def soak(name, steps, seed, rows):
    """The steps played, the games finished and the option sets tried."""
    rng, totals = random.Random(f"{name} {seed}"), np.zeros(3, int)
    while totals[0] < steps:
        game, batch_seed = random_game(name, rng), rng.getrandbits(62)
        try:
            totals += (*_play(game.new_batch(rows, batch_seed), rng), 1)
        except Exception as error:
            error.add_note(f"In new_batch({rows}, {batch_seed}) of {name} with {game.options}")
            raise
    return totals.tolist()


def _play(batch, rng):
    game, step = batch.game, 0
    earned, games_ended = np.zeros(batch.to_act.shape), np.zeros(len(batch), int)
    while step < _STEPS_A_BATCH or not games_ended.all():
        step += 1
        rewards, done = batch.step(batch.random_actions())
        earned += rewards
        invariants.check_batch(batch)
        invariants.check_tables(batch)
        if done.any():
            shares = batch.final.win_shares[done]
            assert np.allclose(earned[done], batch.final.returns[done]), "rewards don't add up"
            assert shares.min() >= 0, "a share of a win is negative"
            assert shares.sum(axis=1).max() < 1 + 1e-9, "more than one win is shared"
            invariants.check_bounds(game.observation_layout, batch.final.observations[done])
            earned[done] = 0
            games_ended += done
        if rng.randrange(_CLOSE_LOOK_EVERY) == 0:
            invariants.check_bounds(game.state_layout, batch.global_states())
            seat = rng.randrange(game.num_players)
            invariants.check_tables(batch.view(seat).resample(1, step))
            state = batch.state(rng.randrange(len(batch)))
            invariants.check_round_trip(state)
            invariants.check_what_is_seen(state, seat, step)
    return step * len(batch), games_ended.sum()
