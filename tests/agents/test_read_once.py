"""What is measured or trained against doesn't change on the way, though its file does."""

import shutil
from pathlib import Path

import gymnasium
import pytest

import runnerup
from runnerup.agents.shipped import SHIPPED
from runnerup.benchmarks import run_benchmark, run_exploit, run_suite, run_sweep
from tests.train.runs import stopped, weights

GAME = runnerup.make_game("why_first")
FILE, OTHER = "mine.npz", SHIPPED / "selfplay-v0" / "why_first-4p.npz"
TINY = {"recipe": "basic", "games_per_rollout": 4, "hidden_layers": [4], "evaluations": 0}


@pytest.fixture(autouse=True)
def _in_a_folder_with_weights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SHIPPED / "why_first-4p.npz", FILE)


def replace(*_):
    shutil.copy(OTHER, FILE)


def train(out, **more):
    roles = {"opponents": FILE, "teacher": FILE, "teacher_steps": 200}
    return weights(runnerup.train.train_agent("why_first", out, steps=400, **TINY, **roles, **more))


def sweep(out, **more):
    settings = TINY | {"steps": 100, "opponents": FILE}
    plan = {"seeds": [0], "vary": {"ent_coef": [0, 1]}, "against": [FILE], "deals": 2}
    return run_sweep(GAME, out, settings=settings, report=False, **plan, **more)


@pytest.mark.parametrize(
    "measure",
    [
        lambda _, **more: run_benchmark(GAME, [FILE], against=[FILE], deals=33, **more),
        lambda _, **more: run_benchmark(
            GAME, [runnerup.train.TrustedModel(FILE)], deals=33, **more
        ),
        lambda _, **more: run_suite(agents=[FILE], game="why_first", deals=2, **more),
        lambda _, **more: run_exploit(
            GAME, FILE, steps=1, deals=2, search_deals=0, settings=TINY, **more
        ),
        sweep,
        train,
    ],
    ids=["benchmark", "trusted", "suite", "exploit", "sweep", "train"],
)
def test_a_file_that_is_replaced_half_way_changes_nothing(measure):
    assert measure("first") == measure("second", on_progress=replace)


def test_a_league_and_an_environment_keep_the_opponent_that_they_began_with():
    league = runnerup.train.League(GAME, FILE)
    vec = runnerup.train.make_vec_env("why_first", 2, seed=0)
    vec.set_attr("opponents", FILE)
    plain = gymnasium.make_vec("runnerup/why_first-v0", 2, opponents=FILE)
    Path(FILE).unlink()
    assert len(runnerup.train.collect(league, lambda asked: asked.masks.argmax(axis=1), 1, 0))
    assert (vec.reset() == plain.reset(seed=0)[0]).all()
    actions = vec.action_masks().argmax(axis=1)
    assert (vec.step(actions)[0] == plain.step(actions)[0]).all()


def test_a_resumed_run_warns_of_an_opponent_that_has_changed():
    stopped("why_first", "run", 50, steps=200, opponents=FILE, **TINY)
    replace()
    with pytest.warns(UserWarning, match="mine.npz has changed"):
        runnerup.train.resume_training("run")
