"""Nothing that a seat gets shows what it may not know."""

import json

import numpy as np

import runnerup
from tests.support import facts_of, future_of, once_a_game, sample_states


def test_a_resample_keeps_all_that_the_seat_knows_by_the_rules(game):
    known_to = facts_of(game.name).known_to
    env = runnerup.parallel_env(game.name, **game.options)
    for state in sample_states(game, 25):
        for seat, agent in enumerate(env.possible_agents):
            for seed in range(3):
                other = state.resample(seat, seed)
                assert known_to(other.position(), seat) == known_to(state.position(), seat)
                infos = [env._infos(each, [False] * game.num_players) for each in (state, other)]
                np.testing.assert_equal(infos[0][agent], infos[1][agent])


def test_resamples_differ_and_keep_nothing_of_the_true_future(game):
    state = game.new_state(0)
    states = [state, *(state.resample(0, seed) for seed in range(8))]
    futures = {json.dumps(future_of(each)) for each in states}
    assert len(futures) >= (3 if game.options.get("preset") else len(states))  # It has few deals.
    assert future_of(state.resample(0, 3)) == future_of(states[4])
    assert state.position() == game.new_state(0).position()


@once_a_game
def test_a_view_resamples_each_row_in_turn(game):
    states, seat = sample_states(game, 4), game.num_players - 1
    view = game.batch_from(states).view(seat)
    determinized = view.resample(3, seed=0)
    assert np.array_equal(view.observations, [state.observe(seat) for state in states])
    assert np.array_equal(determinized.observations[:, seat], view.observations.repeat(3, axis=0))
    assert np.array_equal(determinized.masks[:, seat], view.masks.repeat(3, axis=0))
    assert len(set(determinized.seeds.tolist())) == 12
    assert not determinized.auto_reset


@once_a_game
def test_nothing_public_on_a_view_leads_to_the_game(game):
    batch = game.new_batch(2, seed=0)
    view, expected = batch.view(0), batch.observations[:, 0].copy()
    public = {name for name in dir(view) if not name.startswith("_")}
    assert public == {
        "game",
        "seat",
        "observations",
        "masks",
        "first",
        "paused",
        "resample",
        "text",
        "legal_moves",
    }
    batch.step(batch.random_actions())
    assert np.array_equal(view.observations, expected)
    assert all(array.base is None for array in (view.observations, view.masks, view.first))


def test_an_aec_seat_cannot_see_a_choice_made_earlier_in_the_step(game):
    def all_that_is_on_show(env):
        return [env.observe(agent) for agent in env.agents], env.infos.copy(), env.state()

    env = runnerup.env(game.name, **game.options)
    env.reset(seed=0)
    while not env.game_state.done:
        before = all_that_is_on_show(env)
        for seat in env.game_state.to_act:
            np.testing.assert_equal(all_that_is_on_show(env), before)
            env.step(env.game_state.legal_actions(seat)[-1])
