"""A user's code that misbehaves is named, in every role, and the command fails."""

import re
import time

import numba
import pytest

import runnerup
from runnerup.benchmarks import run_benchmark
from runnerup.cli import main
from tests.agents.culprits import Sound

MODULE = "tests.agents.culprits"
TRAIN = "train why_first --recipe basic --steps 1 --set games_per_rollout=4 --set evaluations=0"
ROLES = {
    "player": "benchmark why_first --deals 2 --workers 1 --agents {}",
    "watched": "watch why_first --seed 1 --agents {}",
    "opponent": TRAIN + " --opponents {}",
    "teacher": TRAIN + " --set teacher={} --set teacher_steps=1",
}
FAULTS = {
    "ExitsAtOnce": "making the agent {} raised SystemExit at .*culprits.py",
    "Raises": r"step 1, .*seed \d+: seat \d \(.*{}\) raised ValueError at .*: no idea",
    "Illegal": r"step 1, seed \d+: seat \d \(.*{}\) answered wrongly: .* is illegal",
    "OldSeeds": r"{}, given the 64-bit seed \d+, raised ValueError",
}


@pytest.fixture
def error_of(capsys, tmp_path, monkeypatch):
    def run(command):
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        assert stop.value.code == 1
        return capsys.readouterr().err

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return run


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("role", ROLES)
def test_an_agent_is_named(role, fault, error_of):
    name = f"{MODULE}:{fault}"
    assert re.search("why_first.*" + FAULTS[fault].format(name), error_of(ROLES[role].format(name)))


@pytest.mark.parametrize(
    ("role", "name"), [("policy", "ExitingPolicy"), ("algorithm", "RaisingAlgorithm")]
)
def test_a_class_of_the_learner_is_named(role, name, error_of):
    said = error_of(f"{TRAIN} --set {role}={MODULE}:{name}")
    assert f"why_first with seed 0, at step 0: the {role} {MODULE}:{name} raised" in said


def test_a_module_that_exits_when_it_is_imported_is_named(error_of, tmp_path):
    (tmp_path / "leaving.py").write_text("raise SystemExit(0)")
    said = error_of(ROLES["player"].format("leaving:Agent"))
    assert "importing the agent leaving:Agent raised SystemExit" in said


def test_an_agents_probabilities_are_checked_too():
    class Unsure(Sound):
        def probabilities(self, view):
            return view.masks * 0.7

    game = runnerup.make_game("first_to_reverse", reroll=True, turnarounds=[2, 3, 4, 5])
    with pytest.raises(runnerup.agents.AgentError, match=r"Unsure.*must add up to 1"):
        runnerup.agents.best_responses(game, [Unsure(game)] * 4)


def test_the_time_per_decision_leaves_compiling_out(monkeypatch):
    now = [0.0]

    class Compiling(Sound):
        def act(self, view):
            now[0] += len(view)
            with numba.core.compiler_lock.global_compiler_lock:
                now[0] += 1000
            return super().act(view)

    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    timing = run_benchmark(runnerup.make_game("why_first"), [Compiling], deals=2).timing
    assert timing[0].seconds_per_decision == 1
