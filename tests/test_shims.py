"""The shims change where the mask lies, and nothing else. tests/ecosystem tries the libraries."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

import runnerup
from runnerup.shims import for_rllib, for_tianshou, for_torchrl

KEYS = {
    for_rllib: ("observations", "action_mask"),
    for_torchrl: ("observation", "action_mask"),
    for_tianshou: ("obs", "mask"),
}
ID = "runnerup/why_first-v0"
every_game = pytest.mark.parametrize("name", runnerup.games())
pettingzoo_shims = pytest.mark.parametrize("shim", [for_rllib, for_torchrl])


def assert_rekeyed(shim, seen, info, observation, bare_info):
    observation_key, mask_key = KEYS[shim]
    others = dict(bare_info)
    np.testing.assert_equal(
        seen, {observation_key: observation, mask_key: others.pop("action_mask")}
    )
    assert info == others


@every_game
@pettingzoo_shims
def test_aec(shim, name):
    bare, env = runnerup.env(name), shim(runnerup.env(name, illegal="raise"))
    bare.reset(seed=3)
    env.reset(seed=3)
    for agent in env.agent_iter():
        seen, *outcome, info = env.last()
        bare_seen, *bare_outcome, bare_info = bare.last()
        assert_rekeyed(shim, seen, info, bare_seen["observation"], bare_info)
        assert seen in env.observation_space(agent)
        assert (agent, outcome) == (bare.agent_selection, bare_outcome)
        action = None if env.terminations[agent] else seen["action_mask"].argmax()
        bare.step(action)
        env.step(action)
    assert env.unwrapped.game_state.done


@every_game
@pettingzoo_shims
def test_parallel(shim, name):
    bare, env = runnerup.parallel_env(name), shim(runnerup.parallel_env(name, illegal="raise"))
    (bare_seen, bare_infos), (seen, infos) = bare.reset(seed=3), env.reset(seed=3)
    while env.agents:
        for agent in env.agents:
            observation = bare_seen[agent]["observation"]
            assert_rekeyed(shim, seen[agent], infos[agent], observation, bare_infos[agent])
            assert seen[agent] in env.observation_space(agent)
        actions = {agent: seen[agent]["action_mask"].argmax() for agent in env.agents}
        bare_seen, *bare_outcome, bare_infos = bare.step(actions)
        seen, *outcome, infos = env.step(actions)
        assert outcome == bare_outcome
    assert env.unwrapped.game_state.done


@every_game
@pytest.mark.parametrize("shim", KEYS)
def test_gymnasium(shim, name):
    env_id = f"runnerup/{name}-v0"
    bare, env = gymnasium.make(env_id), shim(gymnasium.make(env_id, illegal="raise"))
    (observation, bare_info), (seen, info) = bare.reset(seed=3), env.reset(seed=3)
    while not env.unwrapped.game_state.done:
        assert_rekeyed(shim, seen, info, observation, bare_info)
        assert seen in env.observation_space
        action = bare_info["action_mask"].argmax()
        observation, *bare_outcome, bare_info = bare.step(action)
        seen, *outcome, info = env.step(action)
        assert outcome == bare_outcome


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize(
    "make", [runnerup.env, runnerup.parallel_env, lambda _name: gymnasium.make(ID)]
)
def test_a_copy_keeps_the_shim_and_the_game(make, clone):
    env = for_rllib(make("why_first"))
    env.reset(seed=3)
    twin = clone(env)
    assert type(twin) is type(env)
    assert twin.unwrapped.game_state.position() == env.unwrapped.game_state.position()
    np.testing.assert_equal(twin.reset(seed=4), env.reset(seed=4))


@pytest.mark.parametrize(
    ("shim", "make", "message"),
    [
        (for_rllib, lambda: "why_first", "one PettingZoo or Gymnasium environment, not 'why_f"),
        (for_torchrl, lambda: gymnasium.make_vec(ID, 2), "one PettingZoo or Gymnasium"),
        (for_tianshou, lambda: runnerup.env("why_first"), "own PettingZooEnv takes"),
        (for_tianshou, lambda: gymnasium.make("CartPole-v1"), "as runnerup gives them"),
        (for_rllib, lambda: for_rllib(runnerup.env("why_first")), "in a shim already"),
        (for_rllib, lambda: for_rllib(gymnasium.make(ID)), "in a shim already"),
    ],
)
def test_what_a_shim_cannot_wrap_is_refused(shim, make, message):
    env = make()
    with pytest.raises(ValueError, match=message):
        shim(env)


def test_the_shims_import_no_trainer():
    program = "import sys, runnerup.shims; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "runnerup.shims" in loaded
    assert {"ray", "tianshou", "torch", "torchrl"}.isdisjoint(loaded)


def test_a_shims_spec_makes_it_again():
    env = gymnasium.make(for_tianshou(gymnasium.make(ID)).spec)
    assert set(env.reset(seed=0)[0]) == {"obs", "mask"}
