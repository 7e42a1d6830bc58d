"""A figure is of the agent that it names."""

import hashlib
import json
import shlex
import shutil
from pathlib import Path

import pytest

import runnerup
from runnerup.agents.shipped import SHIPPED
from runnerup.benchmarks import load_results, run_benchmark, run_exploit, run_suite, run_sweep
from runnerup.cli import main

GAME = runnerup.make_game("why_first")
PPO, SELFPLAY = SHIPPED / "why_first-4p.npz", SHIPPED / "selfplay-v0" / "why_first-4p.npz"
TINY = {"games_per_rollout": 4, "evaluations": 1, "evaluation_deals": 2}


def put(weights, *paths):
    for path in map(Path, paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(weights, path)


def repeated(results):
    main([*shlex.split(results.command)[1:], "--out", "again", "--workers", "1"])
    return load_results("again")


def test_a_run_with_a_built_in_name_is_refused_and_either_can_be_named():
    expected = run_benchmark(GAME, ["selfplay-v0", "ppo"], deals=8).agents
    put(SELFPLAY, "PPO/agent.npz", "ppo/agent.npz")
    with pytest.raises(ValueError, match=r"'PPO' is ambiguous.* \./PPO .* builtin@ppo"):
        run_benchmark(GAME, ["PPO"], out="out")
    assert not Path("out").exists()
    results = run_benchmark(GAME, [Path("PPO"), "builtin@ppo"], deals=8)
    assert [each.name for each in results.agents] == ["./PPO", "ppo"]
    assert [each.by_seat for each in results.agents] == [each.by_seat for each in expected]
    assert repeated(results) == results


@pytest.mark.parametrize(
    "study",
    [
        lambda _: run_benchmark(GAME, ["players:Lowest"], deals=4).agents,
        lambda _: run_suite("selfplay", game="why_first", deals=1),
        lambda _: run_exploit(
            GAME, "players:Lowest", steps=1, deals=4, search_deals=1, settings=TINY
        ),
        lambda out: (
            run_sweep(
                GAME, out, seeds=[0], settings=TINY | {"steps": 1}, deals=4, report=False
            ).settings
        ),
    ],
    ids=["benchmark", "suite", "exploit", "sweep"],
)
def test_the_agents_that_a_study_brings_are_the_built_in_ones(study):
    expected = study("first")
    names = ["random", "heuristic", "search", "ppo", "selfplay"]
    put(SHIPPED / "why_first-2p.npz", *(f"{name}/agent.npz" for name in names))
    assert study("second") == expected


def test_runs_of_the_same_name_give_a_curve_each():
    put(PPO, "a/seed-0/checkpoints/agent-0.npz", "b/seed-0/checkpoints/agent-0.npz")
    put(SELFPLAY, "a/seed-0/checkpoints/agent-5.npz", "b/seed-0/checkpoints/agent-7.npz")
    results = run_benchmark(GAME, ["a/seed-0/checkpoints", "b/seed-0/checkpoints"], deals=2)
    curves = [(curve.name, curve.steps) for curve in results.curves]
    assert curves == [("a/seed-0", [0, 5]), ("b/seed-0", [0, 7])]


@pytest.mark.parametrize(
    ("agents", "against"),
    [
        (["A=ppo", "A=random"], []),
        (["A=ppo"], ["A=random"]),
        (["ppo=random", "ppo"], []),
        (["A=a/checkpoints", "A=b/checkpoints"], []),
    ],
)
def test_one_label_for_two_agents_is_refused(agents, against):
    put(PPO, "a/checkpoints/agent-1.npz", "b/checkpoints/agent-2.npz")
    with pytest.raises(ValueError, match=r"the label '\w+' would stand for two"):
        run_benchmark(GAME, agents, against=against, deals=1)


def test_objects_of_one_class_are_numbered_alike_as_agents_and_as_opponents():
    from players import Lowest

    class Highest(Lowest):
        def act(self, view):
            return view.masks.shape[1] - 1 - view.masks[:, ::-1].argmax(axis=1)

    Highest.__name__ = "Lowest"
    low, high = Lowest(), Highest()
    results = run_benchmark(GAME, [low, high], against=[high, low], deals=8)
    assert [each.name for each in results.agents] == ["Lowest", "Lowest (2)"]
    assert [row[label].win_share.mean for label, row in results.cross_play.table.items()] == [
        0.25
    ] * 2
    assert results.cross_play.table["Lowest"]["Lowest (2)"].by_seat == results.agents[0].by_seat


def test_results_hold_each_files_digest_and_the_command_and_the_records_keep_labels():
    put(PPO, "runs/lr=0.1/agent.npz")
    agents = {"lr=0.1": "runs/lr=0.1", "-1": "heuristic", "a/b c": "players:Lowest"}
    results = run_benchmark(GAME, agents, deals=2, record=1, out="out")
    assert results.digests == {"runs/lr=0.1": hashlib.sha256(PPO.read_bytes()).hexdigest()}
    assert results.digests["runs/lr=0.1"] in Path("out/report.html").read_text("utf-8")
    record = json.loads(Path("out/records/match-0-game-0000.json").read_text())
    assert record["players"] == [*agents, "a/b c"]
    assert repeated(results) == results
