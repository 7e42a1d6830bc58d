"""A study that an earlier release began goes on by the same call, and keeps its jobs."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import runnerup
from runnerup.benchmarks import load_results, run_benchmark, run_exploit, run_suite, run_sweep
from runnerup.cli import main

GAME = runnerup.make_game("why_first", stages=1, num_players=3)
TINY = {"hidden_layers": [4], "games_per_rollout": 8, "evaluations": 0}


@pytest.mark.parametrize("folder", ["unfinished", "2/unfinished"])
def test_an_unfinished_benchmark_keeps_its_jobs(folder):
    job = Path(folder, "jobs/match-0-deal-0.npz")
    before = job.read_bytes()  # It holds the seconds that it took, so playing it again would show.
    resumed = run_benchmark(GAME, ["heuristic"], deals=40, out=folder, report=False)
    assert job.read_bytes() == before
    assert resumed == run_benchmark(GAME, ["heuristic"], deals=40)


def test_an_unfinished_sweep_and_an_unfinished_exploit_keep_their_jobs():
    settings = {"hidden_layers": [4], "games_per_rollout": 8, "evaluations": 0}
    before = {job: job.read_bytes() for job in Path().glob("unfinished-*/jobs/*")}
    assert len(before) == 3
    sweep = {"seeds": [0], "settings": settings | {"steps": 50}, "against": ["random"], "deals": 4}
    with pytest.raises(ValueError, match="another unfinished run"):
        run_sweep(GAME, "unfinished-sweep", **sweep | {"deals": 5})
    run_sweep(GAME, "unfinished-sweep", report=False, **sweep)
    exploit = {"steps": 50, "deals": 4, "search_deals": 0, "settings": settings}
    run_exploit(GAME, "random", out="unfinished-exploit", report=False, **exploit)
    assert {job: job.read_bytes() for job in before} == before


STUDIES = {
    "benchmark": lambda **rest: run_benchmark(
        GAME, ["heuristic", "runs/finished"], deals=40, **rest
    ),
    "suite": lambda **rest: run_suite("standard", ["heuristic"], game="why_first", deals=4, **rest),
    "sweep": lambda **rest: run_sweep(
        GAME,
        seeds=[0],
        settings=TINY | {"steps": 50, "recipe": "quick"},
        vary={"ent_coef": [0.01, 0.1]},
        against=["random"],
        deals=4,
        **rest,
    ),
    "exploit": lambda **rest: run_exploit(
        GAME, "random", steps=50, deals=4, search_deals=0, settings=TINY, **rest
    ),
}


@pytest.mark.parametrize("kind", STUDIES)
def test_a_study_of_the_third_set_keeps_its_jobs(kind, monkeypatch):
    monkeypatch.chdir("3")
    before = {job: job.read_bytes() for job in Path(f"unfinished-{kind}/jobs").iterdir()}
    STUDIES[kind](out=f"unfinished-{kind}", report=False)
    assert before
    assert {job: job.read_bytes() for job in before} == before


def change_json(path, change):
    content = json.loads(Path(path).read_text())
    change(content)
    Path(path).write_text(json.dumps(content))


def test_a_sweep_goes_on_with_its_own_settings_and_its_command_names_them(monkeypatch):
    monkeypatch.chdir("3")
    shutil.rmtree("unfinished-sweep/runs/setting-1")  # As if it had not begun.
    results = STUDIES["sweep"](out="unfinished-sweep", report=False)
    used = [(each.settings["opponents"], each.settings["greedy"]) for each in results.settings]
    assert (used, results.cautions) == ([(["random"], True)] * 2, [])
    main([*shlex.split(results.command)[1:], "--out", "again", "--workers", "1"])
    assert [each.settings for each in load_results("again").settings] == [
        each.settings for each in results.settings
    ]


def test_a_sweep_that_began_under_two_recipes_says_so():
    def as_if_by_default(plan):
        plan["settings"]["ent_coef=0.1"]["recipe"] = "basic"

    change_json("3/unfinished-sweep/plan.json", as_if_by_default)
    plan = {"seeds": [0], "vary": {"ent_coef": [0.01, 0.1]}, "against": ["random"], "deals": 4}
    settings = TINY | {"steps": 50}
    results = run_sweep(GAME, "3/unfinished-sweep", settings=settings, report=False, **plan)
    assert [each.settings["recipe"] for each in results.settings] == ["quick", "basic"]
    assert ["also differ in their recipe." in each for each in results.cautions] == [True]


def test_weights_that_have_changed_since_an_earlier_release_are_noticed(monkeypatch):
    monkeypatch.chdir("3")
    shutil.copy("unfinished-exploit/response/agent.npz", "runs/finished")
    with pytest.raises(ValueError, match="runs/finished changed"):
        STUDIES["benchmark"](out="unfinished-benchmark")


def test_a_suite_that_began_with_no_versions_in_its_names_goes_on():
    suite = {"game": "why_first", "deals": 1, "out": "out", "report": False}
    unbroken = run_suite("selfplay-v1", **suite)
    command = unbroken.command.replace("-v1", "")
    Path("out/results.json").unlink()
    old = {"format_version": 2, "command": command, "agents": [["selfplay", "0" * 64]], "code": {}}
    Path("out/plan.json").write_text(json.dumps(old))
    table = run_suite("selfplay-v1", **suite).events["why_first"].cross_play.table
    assert table == unbroken.events["why_first"].cross_play.table
    assert [*table] == ["selfplay-v0"]
