"""The environments behave as each library's own do."""

import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import runnerup
from runnerup.shims import for_rllib, for_tianshou

ID = "runnerup/why_first-v0"
MAKERS = {
    "aec": lambda: runnerup.env("why_first"),
    "parallel": lambda: runnerup.parallel_env("why_first"),
    "gym": lambda: gymnasium.make(ID).unwrapped,
    "vector": lambda: gymnasium.make_vec(ID, 2),
    "sb3": lambda: runnerup.train.make_vec_env("why_first", 2),
}


def next_deal(env):
    env.reset()
    return env._learner.batch.seeds.tolist()[0] if hasattr(env, "_learner") else env.game_state.seed


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("is_reset", [False, True])
@pytest.mark.parametrize("kind", MAKERS)
def test_copies_of_an_environment_that_was_never_seeded_go_on_to_different_games(kind, is_reset):
    env = MAKERS[kind]()
    if is_reset:
        env.reset()
    copies = [env, copy.deepcopy(env), *(pickle.loads(pickle.dumps(env)) for _ in range(2))]
    assert len({next_deal(each) for each in copies for _ in range(2)}) == 8


@pytest.mark.parametrize("kind", MAKERS)
def test_a_seeded_copy_goes_on_to_the_same_games_and_warns_once(kind):
    env = MAKERS[kind]()
    if kind == "sb3":
        env.seed(0)
    env.reset(**{} if kind == "sb3" else {"seed": 0})
    twin = copy.deepcopy(env)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert [next_deal(env), next_deal(env)] == [next_deal(twin), next_deal(twin)]
    assert ["copy of a seeded" in str(each.message) for each in caught] == [True]


def test_copies_of_an_unseeded_vector_environment_part_as_their_games_end():
    env = gymnasium.make_vec(ID, 2, stages=1)
    env.reset()
    copies = [copy.deepcopy(env) for _ in range(2)]
    for each in copies * 6:
        each.step(each.action_masks().argmax(axis=1))
    assert len({seed for each in copies for seed in each._learner.batch.seeds}) == 4


@pytest.mark.parametrize("wrap", [lambda env: env, for_rllib])
def test_the_two_mistakes_of_a_loop_over_agent_iter_are_named(wrap):
    env = wrap(runnerup.env("why_first"))
    with pytest.raises(ValueError, match=r"call reset\(\) first"):
        env.agent_iter()
    env.reset(seed=0)
    with pytest.raises(ValueError, match=r"must call step\(\)"):
        list(env.agent_iter(max_iter=3))
    assert list(env.agent_iter(max_iter=1)) == ["player_0"]


@pytest.mark.parametrize("kind", ["gym", "vector"])
def test_np_random_seed_repeats_an_unseeded_reset(kind):
    env = MAKERS[kind]()
    first = env.reset()[0]
    assert np.array_equal(env.reset(seed=env.np_random_seed)[0], first)
    env = MAKERS[kind]()
    assert env.reset(seed=env.np_random_seed)[0].shape == first.shape


def test_a_shimmed_environment_is_made_again_from_its_json_spec():
    env = for_tianshou(gymnasium.make(ID, num_players=3))
    again = gymnasium.make(EnvSpec.from_json(env.spec.to_json()))
    np.testing.assert_equal(again.reset(seed=0), env.reset(seed=0))


def test_with_no_screen_the_human_mode_says_so_and_does_not_wait(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("time.sleep", lambda _: pytest.fail("it waits"))
    env = gymnasium.make(ID, render_mode="human")
    with pytest.warns(UserWarning, match="no screen"):
        _, info = env.reset(seed=0)
    env.step(info["action_mask"].argmax())
    env.close()


def test_a_tensor_with_no_axes_is_an_action():
    torch = pytest.importorskip("torch")
    state, aec, gym = runnerup.make_game("why_first").new_state(0), MAKERS["aec"](), MAKERS["gym"]()
    aec.reset(seed=0)
    aec.step(torch.tensor(state.legal_actions(0)[0]))
    assert not aec.infos["player_0"]["illegal_action"]
    _, info = gym.reset(seed=0)
    assert not gym.step(torch.tensor(info["action_mask"]).argmax())[4]["illegal_action"]
    with pytest.raises(ValueError, match="must be an integer"):
        gym.step(torch.tensor(1.0))


def test_environments_that_end_the_same_game_at_once_keep_both_records(tmp_path, monkeypatch):
    one, other = (runnerup.parallel_env("why_first", record=tmp_path, max_cycles=1) for _ in "12")
    save = runnerup.Record.save

    def end(env):
        observations, _ = env.reset(seed=0)
        env.step({agent: seen["action_mask"].argmax() for agent, seen in observations.items()})

    def save_second(record, path):
        monkeypatch.undo()
        end(other)
        save(record, path)

    monkeypatch.setattr(runnerup.Record, "save", save_second)
    end(one)
    assert {path.name for path in tmp_path.iterdir()} == {"why_first-0.json", "why_first-0-2.json"}
