import copy
import json
import pickle

import numpy as np
import pytest

from tests.support import future_of, once_a_game, sample_states


def assert_row_is(batch, row, state):
    seats = range(batch.game.num_players)
    assert np.array_equal(batch.observations[row], [state.observe(seat) for seat in seats])
    assert np.flatnonzero(batch.to_act[row]).tolist() == state.to_act
    for seat in seats:
        assert np.flatnonzero(batch.masks[row, seat]).tolist() == state.legal_actions(seat)


def test_rows_are_the_games_of_their_seeds_across_resets(game):
    batch = game.new_batch(3, seed=5)
    states = [game.new_state(seed) for seed in batch.seeds]
    games_ended = 0
    while games_ended < 7:
        actions = batch.random_actions()
        rewards, done = batch.step(actions)
        for row, state in enumerate(states):
            assert state.step(dict(enumerate(actions[row]))) == rewards[row].tolist()
            assert state.done == done[row]
            if state.done:
                games_ended += 1
                final = [state.observe(seat) for seat in range(game.num_players)]
                assert np.array_equal(batch.final.observations[row], final)
                assert batch.final.returns[row].tolist() == state.returns
                assert np.flatnonzero(batch.final.winners[row]).tolist() == state.winners
                assert batch.final.seeds[row] == state.seed != batch.seeds[row]
                states[row] = game.new_state(batch.seeds[row])
            assert_row_is(batch, row, states[row])
        assert np.array_equal(batch.view(0).first, done)
        assert np.array_equal(batch.global_states(), [state.global_state() for state in states])


@once_a_game
def test_finished_rows_wait(game):
    states = sample_states(game, 3)
    batch = game.batch_from(states)
    assert batch.final.returns[-1].tolist() == states[-1].returns
    rewards, done = batch.step(batch.random_actions())
    assert done[-1]
    assert not rewards[-1].any()
    assert_row_is(batch, 2, states[-1])
    assert states[0].position() == game.new_state(0).position()


@once_a_game
def test_rows_outside_where_stand_still(game):
    batch = game.new_batch(seeds=[4, 9])
    actions = batch.random_actions()
    actions[0] = -5
    batch.step(actions, where=[False, True])
    assert_row_is(batch, 0, game.new_state(4))
    assert batch.view(0).first.tolist() == [True, False]


@once_a_game
def test_one_bad_action_changes_no_row(game):
    batch = game.new_batch(seeds=[4, 9])
    for bad in (game.wait_action, game.num_actions, -1, 2**40):
        actions = batch.random_actions()
        actions[1, 0] = bad
        with pytest.raises(ValueError, match=rf"row 1 \(seed 9\).*{bad}"):
            batch.step(actions)
    for row, seed in enumerate([4, 9]):
        assert future_of(batch.state(row)) == future_of(game.new_state(seed))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))])
@once_a_game
def test_a_copied_batch_goes_on_alike(game, clone):
    batch = game.new_batch(2, seed=0)
    while not batch.step(batch.random_actions())[1].any():
        pass
    twin = clone(batch)
    assert np.array_equal(twin.final.observations, batch.final.observations)
    for each in (batch, twin):
        each.step(each.random_actions())
    assert np.array_equal(twin.observations, batch.observations)
    assert np.array_equal(twin.masks, batch.masks)


@once_a_game
def test_neighbouring_seeds_share_no_deals(game):
    seeds = []
    for seed in range(3):
        batch = game.new_batch(4, seed=seed)
        seeds += batch.seeds.tolist()
        batch.reset()
        seeds += batch.seeds.tolist()
    seeds += range(3)
    assert len(set(seeds)) == len(seeds)
    futures = {json.dumps(future_of(game.new_state(seed))) for seed in seeds}
    assert len(futures) >= (8 if game.options.get("preset") else len(seeds))  # It has few deals.


@once_a_game
def test_auto_reset_deals_the_game_that_reset_would(game):
    by_itself, by_hand = (game.new_batch(1, seed=3) for _ in range(2))
    while not by_itself.step(by_itself.random_actions())[1].all():
        pass
    by_hand.reset()
    # By field, since two kernels may leave different bytes in a record's padding.
    assert np.array_equal(by_itself._tables, by_hand._tables)
