"""A user's policy and algorithm in our trainer."""

import csv
import json
import shlex
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import runnerup
from runnerup.benchmarks import load_results, run_exploit, run_sweep
from runnerup.cli import main
from runnerup.train import TrustedModel, load_model, resume_training, train_agent
from tests.seeing import type_in
from tests.support import EXAMPLES
from tests.train import classes
from tests.train.runs import manifest, repeated, stopped, weights

GAME = runnerup.make_game("why_first", stages=1)
SMALL = {"hidden_layers": [8], "games_per_rollout": 32, "batch_size": 64, "evaluation_deals": 2}
LEAGUE = SMALL | {"steps": 1500, "opponents": "league", "snapshot_every": 1, "evaluations": 2}
EXAMPLE = {"policy": "own_network:Network", "algorithm": "weight_averaging:AveragingPPO"}
ALIASING = {"recipe": "basic", "algorithm": classes.Aliasing}
RESTLESS = {"policy": classes.Noisy, "algorithm": classes.Restless, "policy_kwargs.dropout": 0.1}
RESTLESS |= {"recipe": "basic"}
TUNER = {
    "recipe": "basic",
    "algorithm": classes.Tuner,
    "algorithm_kwargs": {"max_grad_norm": 1, "target_kl": 5},
}


@pytest.fixture(autouse=True)
def _with_the_examples(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return train_agent("why_first", folder, options=GAME.options, **LEAGUE | RESTLESS)


def train(out="run", **settings):
    return train_agent("why_first", out, options=GAME.options, **SMALL | {"steps": 1} | settings)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "own", [EXAMPLE, RESTLESS, TUNER, ALIASING], ids=["example", "restless", "tuner", "aliasing"]
)
def test_it_resumes_exactly_and_its_command_repeats_it(own):
    whole = train("whole", **LEAGUE | own)
    broken = stopped("why_first", Path("broken"), 600, options=GAME.options, **LEAGUE | own)
    assert weights(broken) != weights(whole)
    assert weights(resume_training(broken)) == weights(whole)
    assert (broken / "curve.csv").read_text() == (whole / "curve.csv").read_text()
    assert weights(repeated(whole, Path("again"))) == weights(whole)


def test_the_exported_agent_is_the_whole_policy(run):
    view, model = GAME.new_batch(50, seed=0).view(1), load_model(run)
    assert isinstance(model, classes.Restless)
    model.policy.set_training_mode(False)
    with torch.no_grad():
        choice = model.policy.get_distribution(torch.tensor(view.observations), view.masks)
    agent = runnerup.make_agent(TrustedModel(run), GAME, greedy=False)
    np.testing.assert_allclose(agent.probabilities(view), choice.distribution.probs, atol=1e-6)
    assert agent.network.network.module.dropout == 0.1


def test_what_the_algorithm_logs_reaches_the_runs_table(run):
    *_, row = csv.DictReader((run / "progress.csv").read_text().splitlines())
    assert float(row["ent_coef"]) == pytest.approx(load_model(run).ent_coef, rel=1e-5)
    assert "note" not in row


def test_its_class_is_imported_only_if_it_is_trusted(run, monkeypatch, capsys):
    shutil.copytree(run, "theirs")
    Path("stranger.py").write_text("from tests.train.classes import Noisy")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delitem(sys.modules, "stranger", raising=False)
    stored = manifest(run)
    stored["config"]["policy"] = "stranger:Noisy"
    Path("theirs/run.json").write_text(json.dumps(stored))
    with np.load(run / "agent.npz") as file:
        header = json.dumps(json.loads(str(file["header"])) | {"policy": "stranger:Noisy"})
        np.savez("theirs/agent.npz", **dict(file) | {"header": header})

    for load in (load_model, resume_training):
        with pytest.raises(ValueError, match=r"imports that code.*trust=True"):
            load("theirs")
    commands = [
        "benchmark why_first --agents theirs --deals 2 --workers 1",
        "watch why_first --agents theirs",
        "play why_first --opponents theirs",
        "train why_first --init theirs --recipe basic --steps 1 --out tuned",
        "train why_first --opponents theirs --steps 1 --set games_per_rollout=2 --out rival",
    ]
    for command in commands:
        with pytest.raises(SystemExit):
            main([*command.split(), "--option", "stages=1"])
        assert "pass --trust" in capsys.readouterr().err
    assert "stranger" not in sys.modules

    type_in(monkeypatch, "quit")
    for command in commands:
        main([*command.split(), "--option", "stages=1", "--trust"])
    assert manifest(Path("rival"))["command"].endswith("--trust")
    with pytest.raises(ValueError, match="pass --trust"):
        resume_training("rival", steps=20)
    assert manifest(Path("rival"))["config"]["steps"] == 1
    resume_training("rival", steps=20, trust=True)
    assert load_model("theirs", trust=True).num_timesteps >= 1500


def test_a_sweep_varies_its_keywords_on_workers():
    vary = {"algorithm_kwargs.decay": [0, 50]}
    settings = (
        SMALL
        | ALIASING
        | {"policy": "sb3_contrib.ppo_mask:MlpPolicy", "steps": 500, "evaluations": 1}
    )
    results = run_sweep(
        GAME, "here", seeds=[0], vary=vary, settings=settings, deals=4, report=False
    )
    runs = [Path("here", each.runs[0].folder) for each in results.settings]
    assert weights(runs[0]) != weights(runs[1])
    assert len(results.curves) == 4
    main([*shlex.split(results.command)[1:], "--out", "there", "--workers", "2"])
    assert load_results("there") == results


def test_it_is_exploited_by_a_response_of_a_class_too(run):
    settings = SMALL | {"init": TrustedModel(run), "optimizer": "adam"}
    del settings["hidden_layers"]
    results = run_exploit(
        GAME, TrustedModel(run), steps=1, deals=4, search_deals=0, settings=settings, out="out"
    )
    assert manifest(Path("out/response"))["config"]["policy"] == "tests.train.classes:Noisy"
    main([*shlex.split(results.command)[1:], "--out", "again", "--workers", "1"])
    assert load_results("again") == results


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (classes.OnlyForward, "would not be exported as it is trained: its forward differs"),
        (classes.Unregistered, "would not be exported as it is trained"),
        (classes.Noisy, "chooses its own optimizer needs the setting optimizer=adam"),
        (classes.Fixed, "multiple values for keyword argument 'net_arch'.*pass on"),
        (type("Local", (classes.Fixed,), {}), "policy must name what is defined at the top level"),
    ],
)
def test_a_policy_that_cannot_be_stored_truly_is_refused_at_once(policy, message):
    with pytest.raises(ValueError, match=message):
        train(policy=policy)
    assert not Path("run").exists()


@pytest.mark.parametrize(
    ("algorithm", "names"),
    [
        (classes.Hoarder, "clip_range and generator"),
        (classes.WithCallableSchedules, "clip_range and count"),
    ],
)
def test_state_that_a_checkpoint_cannot_hold_is_named_and_bars_resuming(algorithm, names):
    with pytest.warns(UserWarning, match=f"changes {names}, which can't be saved"):
        run = train(algorithm=algorithm)
    with pytest.raises(ValueError, match=f"'s {names} could not be saved"):
        resume_training(run, steps=1000)
    assert load_model(run).num_timesteps == 512
    assert manifest(run)["config"]["steps"] == 1


@pytest.mark.filterwarnings("error::UserWarning")
def test_what_an_algorithm_excludes_from_saving_does_not_bar_resuming():
    run = resume_training(train(algorithm=classes.Excused), steps=1000)
    assert load_model(run).num_timesteps == 1024


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "algorithm", [classes.ScheduledAtSetup, classes.ScheduledByOverride, classes.ScheduledByMethod]
)
def test_an_algorithms_own_learning_rate_schedule_is_followed(algorithm):
    heard = []
    train(algorithm=algorithm, steps=1024, evaluations=0, on_log=heard.append)
    assert [row["rate"] for row in heard] == [0.25, 0]


def test_keywords_for_soap_reach_it_and_not_the_export():
    keywords = {"optimizer_kwargs": {"precondition_frequency": 3}}
    run = train(policy="sb3_contrib.ppo_mask:MlpPolicy", policy_kwargs=keywords)
    assert load_model(run).policy.optimizer.param_groups[0]["precondition_frequency"] == 3
    view = GAME.new_batch(5, seed=0).view(0)
    assert view.masks[range(5), TrustedModel(run)(GAME).act(view)].all()


@pytest.mark.filterwarnings("ignore:.*torch.jit:DeprecationWarning")
def test_a_policy_over_features_refuses_to_be_traced():
    policy, seen = load_model(train()).policy, GAME.new_batch(2, seed=0).observations[:, 0]
    with pytest.raises(ValueError, match="can't be traced"):
        torch.jit.trace(policy, torch.tensor(seen))


def test_a_run_that_fails_before_it_has_learnt_anything_leaves_its_folder_free():
    with pytest.raises(runnerup.agents.AgentError, match="my own bug"):
        train(algorithm=classes.Buggy)
    assert (train() / "agent.npz").is_file()


def test_a_stored_run_can_call_nothing_of_its_own_choice_unless_it_is_trusted(run):
    stored = manifest(shutil.copytree(run, Path("theirs")))
    stored["config"]["policy_kwargs"]["features_extractor_class"] = "builtins:print"
    Path("theirs/run.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match="names 'builtins:print'"):
        load_model("theirs")

    rival = train(opponents="tests.train.test_self_play:Lowest")
    with pytest.raises(ValueError, match=r"is code that the run names.*trust=True"):
        load_model(rival).env.reset()
    assert load_model(rival, trust=True).env.reset().any()


@pytest.mark.parametrize("path", ["stranger:make", "builtins:print", "search@stranger:make"])
@pytest.mark.parametrize("role", ["opponents", "teacher", "init"])
def test_resuming_runs_no_agents_code_unless_it_is_trusted(role, path, monkeypatch):
    monkeypatch.delitem(sys.modules, "stranger", raising=False)
    Path("stranger.py").write_text(
        "import runnerup\nopen('ran', 'w').close()\n"
        "def make(game): return runnerup.make_agent('first', game)"
    )
    first = train(Path.cwd() / "first", evaluations=0)
    stored = manifest(first)
    stored["config"] |= {role: path, "teacher_steps": int(role == "teacher")}
    Path("theirs").mkdir()
    Path("theirs/run.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match=f"names '{path.removeprefix('search@')}'.*pass --trust"):
        resume_training("theirs")
    assert not Path("ran").exists()
    if path == "stranger:make":
        assert (resume_training("theirs", trust=True) / "agent.npz").exists()
        assert Path("ran").exists()
