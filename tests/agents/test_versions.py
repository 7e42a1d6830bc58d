"""What names `selfplay` goes on meaning the same agent once there is a newer one."""

import json
import shutil
from pathlib import Path

import pytest

import runnerup
from runnerup.agents.naming import catalogue, versions
from runnerup.agents.shipped import SHIPPED
from runnerup.benchmarks import run_benchmark, run_suite, run_sweep
from runnerup.cli import main
from runnerup.envs.core.records import Record
from runnerup.train import resume_training, train_agent

GAME = runnerup.make_game("why_first")
SHORT = {"hidden_layers": [4], "games_per_rollout": 4, "evaluations": 0, "steps": 50}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def release_another(monkeypatch):
    def release():
        monkeypatch.setattr(versions, "VERSIONS", [*versions.VERSIONS, "selfplay-v9"])
        monkeypatch.setitem(catalogue._MAKERS, "selfplay-v9", catalogue._MAKERS["random"])
        monkeypatch.setitem(catalogue._NAMES, "selfplay-v9", None)

    return release


def as_an_earlier_release_wrote(path, **changes):
    content = json.loads(Path(path).read_text().replace("selfplay-v0", "selfplay"))
    Path(path).write_text(json.dumps(content | changes))


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("SelfPlay", "selfplay-v9"),
        ("builtin@selfplay", "selfplay-v9"),
        ("selfplay-v0", "selfplay-v0"),
        ("search-8@selfplay-v0", "search-8@selfplay-v0"),
    ],
)
def test_results_name_the_version(typed, label, release_another):
    release_another()
    results = run_benchmark(GAME, [typed], deals=1)
    assert results.agents[0].name == label
    assert f" {label} " in results.command


def test_a_run_stores_the_version_and_an_earlier_one_keeps_the_first(release_another, monkeypatch):
    monkeypatch.setattr(versions, "VERSIONS", ["selfplay-v0"])
    train_agent(GAME, "now", opponents="selfplay", **SHORT)
    assert json.loads(Path("now/run.json").read_text())["config"]["opponents"] == ["selfplay-v0"]
    shutil.copytree("now", "earlier")
    as_an_earlier_release_wrote("earlier/run.json")
    resume_training("now", steps=300)
    release_another()
    resume_training("earlier", steps=300)
    assert Path("earlier/agent.npz").read_bytes() == Path("now/agent.npz").read_bytes()


def test_a_run_called_selfplay_is_not_taken_for_ours():
    Path("selfplay").mkdir()
    shutil.copy(SHIPPED / "why_first-4p.npz", "selfplay/agent.npz")
    with pytest.raises(ValueError, match="'selfplay' is ambiguous"):
        train_agent(GAME, "run", opponents="selfplay", **SHORT)


def test_an_earlier_sweep_goes_on_against_the_first_alone(release_another):
    def sweep(name):
        asked = {"settings": SHORT | {"opponents": ["self", name]}, "against": [f"old={name}"]}
        return run_sweep(GAME, "out", seeds=[0], deals=2, report=False, **asked)

    first = sweep("selfplay-v0")
    Path("out/results.json").unlink()
    as_an_earlier_release_wrote("out/plan.json", format_version=2, agents=[])
    release_another()
    with pytest.raises(ValueError, match=r"another unfinished run"):
        sweep("selfplay")
    assert sweep("selfplay-v0") == first


def test_an_earlier_record_goes_on_against_the_first(release_another, monkeypatch):
    record = Record(GAME, 0)
    record.players = ["you", "selfplay", "old=selfplay", "search-8@selfplay"]
    record.save("game.json")
    release_another()
    monkeypatch.setattr("builtins.input", lambda *_: "quit")
    main(["play", "--resume", "game.json"])
    players = runnerup.load_record("game.json").players
    assert players[1:] == ["selfplay-v0", "old=selfplay-v0", "search-8@selfplay-v0"]


@pytest.mark.parametrize("name", ["standard-v1", "Standard_v1"])
def test_a_suite_runs_by_its_version(name):
    results = run_suite(name, ["random"], game="why_first", deals=1)
    assert (results.suite, results.suite_version) == ("standard", 1)
    assert "--suite standard-v1 " in results.command


def test_a_version_that_does_not_exist_is_refused():
    with pytest.raises(ValueError, match="unknown suite 'standard-v99'"):
        run_suite("standard-v99")
