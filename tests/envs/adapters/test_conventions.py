"""The environments behave as each library's own do."""

import copy
import os
import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import runnerup
from runnerup.envs.adapters import seeding
from runnerup.shims import for_rllib, for_tianshou

ID = "runnerup/why_first-v0"
MAKERS = {
    "aec": lambda: runnerup.env("why_first"),
    "parallel": lambda: runnerup.parallel_env("why_first"),
    "gym": lambda: gymnasium.make(ID).unwrapped,
    "vector": lambda: gymnasium.make_vec(ID, 2),
    "sb3": lambda: runnerup.train.make_vec_env("why_first", 2),
}


def present_deal(env):
    return env._learner.batch.seeds.tolist()[0] if hasattr(env, "_learner") else env.game_state.seed


def next_deal(env):
    env.reset()
    return present_deal(env)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("is_reset", [False, True])
@pytest.mark.parametrize("kind", MAKERS)
def test_copies_of_an_environment_that_was_never_seeded_go_on_to_different_games(kind, is_reset):
    env = MAKERS[kind]()
    if is_reset:
        env.reset()
    copies = [env, copy.deepcopy(env), *(pickle.loads(pickle.dumps(env)) for _ in range(2))]
    assert len({next_deal(each) for each in copies for _ in range(2)}) == 8


def seeded(kind):
    env = MAKERS[kind]()
    if kind == "sb3":
        env.seed(0)
    env.reset(**{} if kind == "sb3" else {"seed": 0})
    return env


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("kind", MAKERS)
def test_copies_of_a_seeded_environment_go_on_to_different_games_repeatably(kind):
    def deals_of_a_family():
        env = seeded(kind)
        pickled = pickle.dumps(env)
        copies = [copy.deepcopy(env), pickle.loads(pickled), pickle.loads(pickled)]
        family = [env, *copies, copy.deepcopy(copies[0])]
        assert len({present_deal(each) for each in family}) == 1
        return [next_deal(each) for each in family for _ in range(2)]

    deals, never_copied = deals_of_a_family(), seeded(kind)
    assert len(set(deals)) == 10
    assert deals == deals_of_a_family()
    assert deals[:2] == [next_deal(never_copied), next_deal(never_copied)]


@pytest.mark.parametrize("kind", MAKERS)
def test_seeded_copies_in_other_processes_differ_too_and_warn_once(kind, monkeypatch):
    pickled, deals = pickle.dumps(seeded(kind)), set()
    for process in (-1, -2):
        monkeypatch.setattr(os, "getpid", lambda process=process: process)
        monkeypatch.setattr(seeding, "_COPIES", Counter())
        twin = pickle.loads(pickled)
        with pytest.warns(UserWarning, match="seeded in another process") as caught:
            deals |= {next_deal(twin), next_deal(twin)}
        assert len(caught) == 1
    assert len(deals) == 4


def test_the_opponents_of_copies_go_on_to_different_choices():
    class Drawing:
        def reseed(self, seed):
            seeds.append(seed)

        def act(self, view):
            return view.masks.argmax(axis=1)

    seeds, env = [], gymnasium.make(ID, opponents=Drawing(), seat=0)
    env.reset(seed=0)
    for each in [env, copy.deepcopy(env), copy.deepcopy(env)] * 2:
        each.reset()
    assert len(seeds) == len(set(seeds)) == 3 * 3


@pytest.mark.parametrize("kind", ["aec", "parallel", "gym", "vector"])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_players": 3}, "can't change num_players: give it when you make"),
        ({"reset_masks": np.array([True, False])}, "no option 'reset_masks'"),
        ([3], "options must"),
    ],
)
def test_reset_refuses_options_that_it_would_ignore_and_keeps_its_game(kind, options, message):
    env = seeded(kind)
    with pytest.raises(ValueError, match=message):
        env.reset(options=options)
    assert present_deal(env) == present_deal(seeded(kind))


@pytest.mark.parametrize("options", [{"num_players": 3}, [{}, {"num_players": 3}]])
def test_stable_baselines3s_options_for_a_reset_are_refused_too(options):
    with pytest.raises(ValueError, match="can't change num_players"):
        MAKERS["sb3"]().set_options(options)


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
