import csv
import itertools
import json
import multiprocessing
import os
import shutil
import signal

import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import runnerup
from runnerup.cli import main
from runnerup.train import load_model, resume_training, train_agent
from runnerup.train.runs import files
from tests.train.runs import contents_of, manifest, repeated, stopped, weights

OPTIONS = {"stages": 1}
SETTINGS = {
    "steps": 6000,
    "seed": 5,
    "opponents": "league",
    "snapshot_every": 2,
    "snapshots": 2,
    "teacher": "heuristic",
    "teacher_steps": 1000,
    "games_per_rollout": 64,
    "batch_size": 128,
    "threads": 1,
    "evaluations": 3,
    "evaluation_deals": 8,
}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return train_agent("why_first", tmp_path_factory.mktemp("run"), options=OPTIONS, **SETTINGS)


def test_the_folder_holds_the_config_logs_curve_and_agents(unbroken):
    stored = manifest(unbroken)
    assert (stored["format_version"], stored["game_version"]) == (3, 0)
    assert {"torch", "numba", "runnerup", "pytorch-optimizer"} <= set(stored["versions"])
    stated = [stored["config"][key] for key in ("seed", "teacher", "shaping", "gamma")]
    assert stated == [5, "heuristic", 0, 1]

    progress, curve = (
        list(csv.DictReader((unbroken / name).read_text().splitlines()))
        for name in ("progress.csv", "curve.csv")
    )
    assert int(progress[-2]["steps"]) < 6000 <= int(progress[-1]["steps"])
    assert [0 <= float(row["win_share_against_heuristic"]) <= 1 for row in curve] == [True] * 4
    board = EventAccumulator(str(unbroken / "tensorboard")).Reload()
    assert len(board.Scalars("train/mean_return")) == len(progress)
    game = runnerup.make_game("why_first", **OPTIONS)
    for row in curve:
        runnerup.make_agent(unbroken / "checkpoints" / f"agent-{row['steps']}.npz", game)


def test_the_recorded_command_gives_the_same_weights_and_another_seed_others(unbroken, tmp_path):
    assert weights(repeated(unbroken, tmp_path / "again")) == weights(unbroken)
    other = train_agent("why_first", tmp_path / "other", options=OPTIONS, **SETTINGS | {"seed": 6})
    assert weights(other) != weights(unbroken)


def status_after_a_signal(folder, nth_write, how):
    """Of a run that saves after each rollout, and signals itself in the middle of that write."""

    def train():
        writes, files._SECONDS_BETWEEN_SAVES = itertools.count(1), 0
        os.fsync = lambda _: next(writes) == nth_write and os.kill(os.getpid(), how)
        try:
            train_agent("why_first", folder, options=OPTIONS, **SETTINGS)
        except KeyboardInterrupt:
            os._exit(signal.SIGINT)

    process = multiprocessing.get_context("fork").Process(target=train)  # It has torch already.
    process.start()
    process.join(timeout=300)
    process.kill()
    return process.exitcode


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    ("nth_write", "how"),
    [(2, signal.SIGKILL), (27, signal.SIGKILL), (8, signal.SIGINT), (8, signal.SIGTERM)],
)
def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(unbroken, tmp_path, nth_write, how):
    status = status_after_a_signal(tmp_path, nth_write, how)
    if how == signal.SIGTERM:  # A scheduler then runs the same command again.
        assert status == 143
        assert (tmp_path / "agent.npz").exists()
        repeated(unbroken, tmp_path)
    else:
        assert status == (how if how == signal.SIGINT else -how)
        main(["train", "--resume", str(tmp_path)])
    assert weights(tmp_path) == weights(unbroken)
    assert (tmp_path / "curve.csv").read_text() == (unbroken / "curve.csv").read_text()
    assert not list(tmp_path.rglob("*.tmp"))


def test_a_placement_policy_resumes_exactly_too(tmp_path):
    settings = {"steps": 900, "games_per_rollout": 16, "evaluations": 0, "shaping": 0.1}
    stopped("second_chance", tmp_path / "broken", 300, **settings)
    whole = train_agent("second_chance", tmp_path / "whole", **settings)
    assert weights(resume_training(tmp_path / "broken")) == weights(whole)


def test_a_loaded_model_logs_to_a_board_of_its_own(unbroken, tmp_path):
    model = load_model(unbroken)
    model.tensorboard_log = str(tmp_path)
    model.learn(1)
    (folder,) = tmp_path.iterdir()
    assert "time/fps" in EventAccumulator(str(folder)).Reload().Tags()["scalars"]


def test_a_finished_run_is_not_trained_over(unbroken):
    before = weights(unbroken)
    with pytest.raises(ValueError, match="already holds a run that is finished"):
        train_agent("why_first", unbroken, options=OPTIONS, **SETTINGS)
    assert weights(resume_training(unbroken)) == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 6, "ent_coef": 0.5}, "differs in ent_coef and seed"),
        ({"options": {"stages": 2}}, "of another game"),
    ],
)
def test_another_command_does_not_go_on_with_an_unfinished_run(change, message, tmp_path):
    given = {"options": OPTIONS, "steps": 500, "games_per_rollout": 8, "evaluations": 0}
    run = stopped("why_first", tmp_path / "run", 100, **given)
    before = contents_of(run)
    with pytest.raises(ValueError, match=message):
        train_agent("why_first", run, **given | change)
    assert contents_of(run) == before


def test_the_same_command_does_not_go_on_against_an_opponent_that_has_changed(unbroken, tmp_path):
    rival = shutil.copy(unbroken / "agent.npz", tmp_path / "rival.npz")
    given = {"options": OPTIONS, "steps": 200, "games_per_rollout": 8, "opponents": rival}
    run = stopped("why_first", tmp_path / "run", 50, evaluations=0, **given)
    shutil.copy(unbroken / "checkpoints/agent-0.npz", rival)
    with pytest.raises(ValueError, match=r"began before .*rival\.npz changed"):
        train_agent("why_first", run, evaluations=0, **given)


def test_a_run_goes_on_with_other_threads_and_another_device(tmp_path):
    given = {"options": OPTIONS, "steps": 500, "games_per_rollout": 8, "evaluations": 0}
    run = stopped("why_first", tmp_path / "run", 100, **given)
    stopped("why_first", run, 200, **given, threads=2)
    assert manifest(run)["config"]["threads"] == 2
    with pytest.raises(ValueError, match="the device 'abacus' can't be used"):
        resume_training(run, device="abacus")
    main(["train", "--resume", str(run), "--device", "auto", "--set", "threads=1"])
    assert [manifest(run)["config"][key] for key in ("device", "threads")] == ["auto", 1]
    assert load_model(run).num_timesteps == 512


def test_one_hook_gets_all_that_is_logged(tmp_path):
    heard, given = [], {"steps": 300, "games_per_rollout": 8, "evaluations": 1}
    run = train_agent("why_first", tmp_path, options=OPTIONS, on_log=heard.append, **given)
    first, *rows = heard
    logged = csv.DictReader((run / "progress.csv").read_text().splitlines())
    assert rows == [{key: float(row[key]) for key in row if row[key]} for row in logged]
    assert first["steps"] == 0
    assert {"value_loss", "mean_return", "win_share_against_random"} <= rows[-1].keys()


def test_the_sb3_model_is_the_trained_one_and_can_be_saved(unbroken, tmp_path):
    game = runnerup.make_game("why_first", **OPTIONS)
    view = game.new_batch(100, seed=0).view(0)
    load_model(unbroken).save(tmp_path / "model.zip")
    model = MaskablePPO.load(tmp_path / "model.zip")
    chosen, _ = model.predict(view.observations, action_masks=view.masks, deterministic=True)
    chances = runnerup.make_agent(unbroken, game, greedy=False).probabilities(view)
    np.testing.assert_allclose(chances[np.arange(100), chosen], chances.max(axis=1), rtol=1e-4)


def test_an_extended_run_goes_on_learning_and_its_one_command_repeats_it(unbroken, tmp_path):
    run = shutil.copytree(unbroken, tmp_path / "run")
    before = (run / "progress.csv").read_text()
    main(["train", "--resume", str(run), "--steps", "8e3"])
    resume_training(run, steps=9000)
    assert (run / "progress.csv").read_text().startswith(before)
    assert load_model(run).num_timesteps >= manifest(run)["config"]["steps"] == 9000
    again = repeated(run, tmp_path / "again")
    assert weights(unbroken) != weights(run) == weights(again)
    assert (run / "curve.csv").read_text() == (again / "curve.csv").read_text()
    with pytest.raises(ValueError, match="the whole run, so it must be 9000 or more"):
        resume_training(run, steps=3000)


def test_an_unfinished_run_can_be_extended_too(tmp_path):
    run = stopped("why_first", tmp_path / "run", 2000, options=OPTIONS, **SETTINGS)
    resume_training(run, steps=7000)
    assert weights(repeated(run, tmp_path / "again")) == weights(run)


def test_a_loaded_model_has_the_runs_steps_and_learns_on_against_its_league(unbroken):
    *_, last = csv.DictReader((unbroken / "progress.csv").read_text().splitlines())
    model = load_model(unbroken)
    assert model.num_timesteps == int(last["steps"])
    model.learn(1, reset_num_timesteps=False)
    assert model.num_timesteps > int(last["steps"])
    met = {
        each.names[0].split("@")[0] for each in model.env._learner._line_ups if each.seated.any()
    }
    assert met == {"self", "past", "heuristic", "random"}


@pytest.mark.parametrize(
    "lost", [[], ["agent.npz"], ["agent.npz", "progress.csv"], ["checkpoints/*"]]
)
def test_a_run_that_has_lost_its_checkpoint_is_not_started_again(unbroken, tmp_path, lost):
    run = shutil.copytree(unbroken, tmp_path / "run")
    for path in [each for pattern in ["checkpoint.npz", *lost] for each in run.glob(pattern)]:
        path.unlink()
    before = contents_of(run)
    with pytest.raises(ValueError, match=r"has lost its checkpoint\.npz"):
        resume_training(run)
    assert contents_of(run) == before


def test_an_earlier_checkpoint_does_not_replace_a_later_agent(unbroken, tmp_path):
    run = shutil.copytree(unbroken, tmp_path / "run")
    resume_training(run, steps=7000)
    shutil.copy(unbroken / "checkpoint.npz", run)
    before = contents_of(run)
    with pytest.raises(ValueError, match=r"trained for 7,\d+ steps, but .* is of step 6,"):
        resume_training(run)
    assert contents_of(run) == before


def test_a_damaged_checkpoint_is_named_and_left_alone(unbroken, tmp_path):
    (tmp_path / "run.json").write_bytes((unbroken / "run.json").read_bytes())
    (tmp_path / "checkpoint.npz").write_bytes(b"half")
    with pytest.raises(ValueError, match=r"checkpoint\.npz can't be read as a checkpoint"):
        resume_training(tmp_path)
    assert (tmp_path / "checkpoint.npz").read_bytes() == b"half"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_beat_a_users_file_which_beats_the_games(tmp_path, encoding):
    text = "steps = 1e0\r\nseed = 1\r\ngames_per_rollout = 1_0\r\nevaluations = 0\r\n"
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    run = train_agent("second_chance", tmp_path / "run", config=tmp_path / "mine.toml", seed=2)
    config = json.loads((run / "run.json").read_text())["config"]
    stated = [config[key] for key in ("steps", "seed", "games_per_rollout", "policy")]
    assert stated == [1, 2, 10, "lookahead"]
