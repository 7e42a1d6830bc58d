"""Every interface plays the same game as a state."""

import copy
import pickle
import random

import gymnasium
import numpy as np
import pettingzoo
import pytest

import runnerup
from tests.support import once_a_game, random_moves


def env_id(game):
    return f"runnerup/{game.name}-v{game.version}"


def assert_shows(observation, info, state, seat):
    assert np.array_equal(observation["observation"], state.observe(seat))
    for mask in (observation["action_mask"], info["action_mask"]):
        assert mask.dtype == np.int8
        assert mask.base is None
        assert np.flatnonzero(mask).tolist() == state.legal_actions(seat)
    assert observation["action_mask"] is not info["action_mask"]


class Lowest:
    def act(self, view):
        return view.masks.argmax(axis=1)


def lowest(state):
    return {seat: state.legal_actions(seat)[0] for seat in state.to_act}


def test_aec(game):
    env, state = runnerup.env(game.name, illegal="raise", **game.options), game.new_state(3)
    env.reset(seed=3)
    rng, owed = random.Random(0), np.zeros(game.num_players)
    while not state.done:
        moves = random_moves(state, rng)
        for seat, action in moves.items():
            assert env.agent_selection == f"player_{seat}"
            assert env.agents == env.possible_agents
            observation, reward, terminated, truncated, info = env.last()
            assert_shows(observation, info, state, seat)
            assert (reward, terminated, truncated) == (owed[seat], False, False)
            owed[seat] = 0
            env.step(action)
        owed += state.step(moves)
        assert np.array_equal(env.state(), state.global_state())
    for seat, _ in zip(range(game.num_players), env.agent_iter(), strict=True):
        observation, reward, terminated, truncated, info = env.last()
        assert_shows(observation, info, state, seat)
        assert (reward, terminated, truncated) == (owed[seat], True, False)
        env.step(None)
    assert env.unwrapped.game_state.result() == state.result()


def test_parallel(game):
    env, state = runnerup.parallel_env(game.name, **game.options), game.new_state(3)
    observations, infos = env.reset(seed=3)
    rng = random.Random(0)
    while env.agents:
        moves = random_moves(state, rng)
        actions = {f"player_{seat}": action for seat, action in moves.items()}
        observations, rewards, terminated, truncated, infos = env.step(actions)
        assert list(rewards.values()) == state.step(moves)
        for seat, agent in enumerate(env.possible_agents):
            assert_shows(observations[agent], infos[agent], state, seat)
            assert (terminated[agent], truncated[agent]) == (state.done, False)
    assert state.done


@pytest.mark.parametrize("skip_forced", [False, True])
def test_gymnasium(game, skip_forced):
    env = gymnasium.make(env_id(game), opponents=Lowest(), skip_forced=skip_forced, **game.options)
    for seed in range(3):
        observation, info = env.reset(seed=seed)
        state, seat = game.new_state(seed), info["seat"]
        while seat not in state.to_act:
            state.step(lowest(state))
        while not state.done:
            assert np.array_equal(observation, state.observe(seat))
            legal = state.legal_actions(seat)
            assert np.flatnonzero(env.get_wrapper_attr("action_masks")()).tolist() == legal
            observation, reward, terminated, _, info = env.step(legal[-1])
            expected = state.step(lowest(state) | {seat: legal[-1]})[seat]
            while not state.done and (
                seat not in state.to_act or (skip_forced and len(state.legal_actions(seat)) == 1)
            ):
                expected += state.step(lowest(state))[seat]
            assert (reward, terminated) == (expected, state.done)
        assert np.array_equal(observation, state.observe(seat))


@once_a_game
def test_the_vector_environment_is_gymnasiums_own_over_single_ones(game):
    settings = {"num_envs": 3, "opponents": Lowest(), **game.options}
    native = gymnasium.make_vec(env_id(game), **settings)
    stock = gymnasium.make_vec(env_id(game), vectorization_mode="sync", **settings)
    ours, theirs = native.reset(seed=[4, 9, 2]), stock.reset(seed=[4, 9, 2])
    episodes = 0
    while episodes < 5:
        np.testing.assert_equal(ours, theirs)
        actions = ours[-1]["action_mask"].argmax(axis=1)
        ours, theirs = native.step(actions), stock.step(actions)
        episodes += ours[2].sum()


@once_a_game
def test_the_sb3_environment_is_the_vector_one(game):
    settings = {"opponents": "random", **game.options}
    sb3 = runnerup.train.make_vec_env(game.name, n_envs=3, seed=7, **settings)
    vector = gymnasium.make_vec(env_id(game), 3, autoreset_mode="SameStep", **settings)
    assert np.array_equal(sb3.reset(), vector.reset(seed=7)[0])
    earned, episodes = np.zeros(3), 0
    while episodes < 5:
        actions = np.stack(sb3.env_method("action_masks")).argmax(axis=1)
        observations, rewards, done, infos = sb3.step(actions)
        expected, paid, ended, _, info = vector.step(actions)
        np.testing.assert_equal((observations, rewards, done), (expected, paid.astype("f"), ended))
        earned += paid
        for row in np.flatnonzero(done):
            assert np.array_equal(infos[row]["terminal_observation"], info["final_obs"][row])
            assert infos[row]["episode"]["r"] == earned[row]
            earned[row], episodes = 0, episodes + 1


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="PettingZoo's registry came in 1.27")
@pytest.mark.parametrize("kind", ["aec", "parallel"])
@once_a_game
def test_registered_and_reset_goes_on_to_new_games(game, kind):
    env = pettingzoo.make(kind, env_id(game), **game.options)
    env.reset(seed=np.int64(1))
    env.reset()
    batch = game.new_batch(seeds=[1])
    batch.reset()
    assert env.unwrapped.game_state.seed == batch.seeds[0] != 1
    assert env.unwrapped.game_state.game == game


@once_a_game
def test_truncation(game):
    aec = runnerup.env(game.name, **game.options)
    parallel = runnerup.parallel_env(game.name, max_cycles=2, **game.options)
    aec.max_cycles = 2
    aec.reset(seed=0)
    parallel.reset(seed=0)
    for cycle in (1, 2):
        moves = lowest(aec.game_state)
        for action in moves.values():
            aec.step(action)
        *_, truncated, _ = parallel.step({f"player_{seat}": moves[seat] for seat in moves})
        expected = cycle == 2 and not aec.game_state.done
        assert truncated == aec.truncations == dict.fromkeys(aec.possible_agents, expected)
    assert parallel.agents == []
    for _ in aec.possible_agents:
        aec.step(None)
    assert aec.agents == []


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@once_a_game
def test_a_copied_aec_environment_keeps_a_half_collected_step(game, clone):
    env = runnerup.env(game.name, **game.options)
    env.reset(seed=0)
    env.step(env.game_state.legal_actions(0)[-1])
    twin = clone(env)
    for each in (env, twin):
        for _ in each.agent_iter():
            observation, _, terminated, *_ = each.last()
            each.step(None if terminated else observation["action_mask"].argmax())
    assert twin.game_state is not env.game_state
    assert twin.game_state.position() == env.game_state.position()
