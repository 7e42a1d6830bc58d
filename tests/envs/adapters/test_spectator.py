"""Rendering and recording, in every interface."""

import copy
import pickle
import subprocess
import sys

import gymnasium
import imageio_ffmpeg
import numpy as np
import pygame
import pytest

import runnerup

ID = "runnerup/why_first-v0"


@pytest.fixture(autouse=True)
def _windows_are_unseen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


def play_aec(env):
    for _ in env.agent_iter():
        observation, _, terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else observation["action_mask"].argmax())


def play_gym(env, seed):
    (_, info), done, steps = env.reset(seed=seed), False, 0
    while not done:
        _, _, done, _, info = env.step(info["action_mask"].argmax())
        steps += 1
    return steps


def on_screen():
    return pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)


def frames_in(folder):
    (video,) = folder.glob("*.mp4")
    return imageio_ffmpeg.count_frames_and_secs(video)[0]


@pytest.mark.parametrize("make", [runnerup.env, runnerup.parallel_env])
@pytest.mark.parametrize(("render_seat", "seat"), [(None, None), ("all", None), (np.int64(2), 2)])
def test_pettingzoo_shows_all_or_one_seats_view(make, render_seat, seat):
    env = make("why_first", render_mode="ansi", render_seat=render_seat)
    env.reset(seed=4)
    assert env.render() == runnerup.render_text(env.game_state, seat)


@pytest.mark.parametrize("render_seat", [None, "all"])
def test_gymnasium_shows_the_learners_view_unless_asked_for_all(render_seat):
    env = gymnasium.make(ID, render_mode="rgb_array", render_seat=render_seat)
    for seed in range(3):
        seat = env.reset(seed=seed)[1]["seat"]
        record = env.unwrapped.game_record
        assert record.players[seat] == "learner"
        expected = runnerup.render_image(record, None if render_seat else seat)
        assert np.array_equal(env.render(), expected)


def test_a_choice_made_earlier_in_an_aec_step_is_not_shown():
    env = runnerup.env("pod_racing", render_mode="ansi")
    env.reset(seed=0)
    before = env.render()
    env.step(7)
    assert env.render() == before


@pytest.mark.parametrize("name", runnerup.games())
def test_record_video(name, tmp_path):
    env = gymnasium.make(f"runnerup/{name}-v0", render_mode="rgb_array")
    env = gymnasium.wrappers.RecordVideo(env, tmp_path / "v", video_length=3, disable_logger=True)
    play_gym(env, seed=0)
    env.close()
    assert frames_in(tmp_path / "v") == 4


def test_the_vector_environments_render_each_row(tmp_path):
    from stable_baselines3.common.vec_env import VecVideoRecorder

    vector = gymnasium.make_vec(ID, 2, render_mode="rgb_array")
    sb3 = runnerup.train.make_vec_env("why_first", 2, seed=1, render_mode="rgb_array")
    sb3 = VecVideoRecorder(sb3, str(tmp_path), lambda step: step == 0, video_length=2)
    _, info = vector.reset(seed=1)
    sb3.reset()
    for _ in range(2):
        actions = info["action_mask"].argmax(axis=1)
        *_, info = vector.step(actions)
        sb3.step(actions)
    first, second = vector.render()
    assert (first != second).any()
    assert np.array_equal(sb3.render(), np.vstack([first, second]))
    assert frames_in(tmp_path) == 3

    sb3 = runnerup.train.make_vec_env("why_first", 2, render_mode="ansi")
    sb3.reset()
    assert sb3.render().count("Why First?") == 2


def test_gymnasium_collects_frames():
    env = gymnasium.make(ID, render_mode="ansi_list", stages=1)
    steps = play_gym(env, seed=0)
    assert len(set(env.render())) == steps + 1


def test_the_window_follows_the_game_until_it_is_closed():
    env = gymnasium.make(ID, render_mode="human", seat=1)
    env.metadata["render_fps"] = 1000
    _, info = env.reset(seed=0)
    env.step(info["action_mask"].argmax())
    assert np.array_equal(on_screen(), runnerup.render_image(env.unwrapped.game_record, 1))
    assert pickle.loads(pickle.dumps(env.unwrapped)).game_record.num_steps == 1

    pygame.event.post(pygame.event.Event(pygame.QUIT))
    env.reset()
    assert env.render() is None
    assert not pygame.display.get_init()


def test_drawing_goes_on_after_another_environment_quits_pygame():
    env = runnerup.env("why_first", render_mode="human")
    env.reset(seed=0)
    pygame.quit()
    env.render()
    assert np.array_equal(on_screen(), runnerup.render_image(env.game_state))
    env.close()
    assert not pygame.display.get_init()


@pytest.mark.parametrize("name", runnerup.games())
def test_each_game_that_ends_is_saved(name, tmp_path):
    aec = runnerup.env(name, record=tmp_path)
    gym = gymnasium.make(f"runnerup/{name}-v0", record=str(tmp_path), seat=1, skip_forced=True)
    aec.reset(seed=5)
    play_aec(aec)
    play_gym(gym, seed=5)
    for env, file in [(aec, f"{name}-5.json"), (gym.unwrapped, f"{name}-5-2.json")]:
        saved = runnerup.load_record(tmp_path / file)
        assert saved.state().position() == env.game_state.position()
    assert saved.players == ["random", "learner", "random", "random"]


def test_a_truncated_game_is_saved_and_a_copy_records_by_itself(tmp_path):
    env = runnerup.env("why_first", record=tmp_path, max_cycles=3)
    env.reset(seed=5)
    play_aec(copy.deepcopy(env))
    assert runnerup.load_record(tmp_path / "why_first-5.json").num_steps == 3
    assert env.game_record.num_steps == 0


def test_the_rows_of_a_batch_are_saved_as_they_end(tmp_path):
    opponents = ["heuristic", "random", "random"]
    vec = runnerup.train.make_vec_env(
        "first_to_reverse", 3, seed=0, record=tmp_path, opponents=opponents
    )
    vec.reset()
    rewards = []
    while len(rewards) < 6:
        _, paid, done, _ = vec.step(np.zeros(3, int))
        rewards += paid[done].tolist()
    records = [runnerup.load_record(path) for path in tmp_path.iterdir()]
    saved = [each.state().returns[each.players.index("learner")] for each in records]
    assert sorted(saved) == sorted(rewards)
    assert all(
        [name for name in each.players if name != "learner"] == opponents for each in records
    )


def test_a_step_behind_the_records_back_is_refused():
    env = runnerup.parallel_env("first_to_reverse", record=True)
    env.reset(seed=0)
    env.game_state.step({0: 0})
    with pytest.raises(ValueError, match="game_state was stepped directly"):
        env.step({"player_1": 0})


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"render_mode": "rgb"}, "unknown render_mode 'rgb'"),
        ({"render_seat": 4}, "render_seat must be an integer from 0 to 3"),
        ({"render_seat": "al"}, "did you mean 'all'"),
        ({"record": 3}, "record must be a path"),
    ],
)
def test_bad_settings(setting, cause):
    with pytest.raises(ValueError, match=cause):
        runnerup.env("why_first", **setting)


def test_with_both_off_nothing_is_kept():
    env = runnerup.env("why_first")
    env.reset(seed=0)
    with pytest.warns(UserWarning, match="render_mode is None"):
        assert env.render() is None
    with pytest.raises(ValueError, match="record=True"):
        _ = env.game_record


WITHOUT_THE_EXTRA = """
import sys, runnerup
assert not {"pygame", "PIL", "rich", "matplotlib"} & set(sys.modules)
sys.modules.update(pygame=None, PIL=None)
from runnerup.cli import main
env = runnerup.env("why_first", render_mode="ansi")
env.reset()
print(env.render())
main(["play", "why_first", "--save", "game.json"])
main(["replay", "game.json"])
main(["replay", "game.json", "--gif", "game.gif"])
"""


def test_only_pictures_need_the_extra(tmp_path):
    command = [sys.executable, "-c", WITHOUT_THE_EXTRA]
    run = subprocess.run(command, input="1\n", capture_output=True, text=True, cwd=tmp_path)
    assert "1 step, all within the rules" in run.stdout
    assert run.stderr.splitlines()[-1] == (
        "runnerup: pictures need the render extra (pygame is missing): "
        "run pip install '.[render]' in a clone of runnerup"
    )
    assert "Traceback" not in run.stderr
