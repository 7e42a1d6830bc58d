"""A study that an earlier release began goes on by the same call, and keeps its jobs."""

from pathlib import Path

import pytest

import runnerup
from runnerup.benchmarks import run_benchmark, run_exploit, run_suite, run_sweep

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
