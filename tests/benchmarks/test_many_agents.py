"""Labels, checkpoints, payoff tensors, stopping early, and agents that are built once."""

import os
import runpy
import shlex
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import runnerup
from runnerup.agents.match import Rotations
from runnerup.benchmarks import load_results, run_benchmark, run_exploit
from runnerup.benchmarks.matches.deals import Match
from runnerup.benchmarks.matches.summaries import Side, paired_differences
from runnerup.benchmarks.report.labels import short_names
from runnerup.benchmarks.stats.intervals import LOOKS, Resampled, sign_at_a_look
from runnerup.benchmarks.stats.tally import Tally
from runnerup.cli import main
from tests.support import EXAMPLES

OPTIONS = {"num_players": 3, "stages": 1}
GAME = runnerup.make_game("why_first", **OPTIONS)
COMMAND = "benchmark why_first --option num_players=3 --option stages=1 --workers 1"


@pytest.fixture
def run():
    settings = {"steps": 1200, "games_per_rollout": 64, "evaluations": 2, "evaluation_deals": 1}
    return runnerup.train.train_agent("why_first", "lr=0.1", options=OPTIONS, **settings)


def test_labels_name_the_results_and_the_command_repeats_them(run):
    agents = ["Low=players:Lowest", str(run), "random"]
    results = run_benchmark(GAME, agents, deals=4, against={"H": "heuristic"})
    assert [each.name for each in results.agents] == ["Low", "lr=0.1", "random"]
    assert list(results.cross_play.table["Low"]) == ["H"]
    main([*shlex.split(results.command)[1:], "--out", "out", "--workers", "1"])
    assert load_results("out") == results


def test_a_report_has_short_names_that_stay_apart():
    names = [
        "runs/entropy/seed-0",
        "runs/magnets/seed-0/agent.npz",
        "my_lab.agents:Gru",
        "runs/a",
        "ppo",
        "runs/baselines/selfplay",
    ]
    assert [*short_names(names).values()] == [
        "entropy/seed-0",
        "magnets/seed-0",
        "Gru",
        "baselines/selfplay",
    ]


def test_a_folder_of_checkpoints_gives_a_rating_for_each_in_order_of_steps(run):
    main(
        [
            *COMMAND.split(),
            "--agents",
            f"A={run}/checkpoints",
            "random",
            "--deals",
            "4",
            "--out",
            "out",
        ]
    )
    results = load_results("out")
    (curve,) = results.curves
    assert (curve.steps, curve.measure) == ([0, 768, 1536], "rating")
    assert curve.intervals == [results.cross_play.ratings.elo[f"A@{at}"] for at in curve.steps]
    assert Path("out/figures/rating-by-steps.svg").is_file()


def test_exploit_starts_from_the_best_policy_and_draws_the_gain_over_checkpoints(run):
    plan = {"steps": 1, "deals": 8, "search_deals": 0, "settings": {"games_per_rollout": 8}}
    results = run_exploit(GAME, run, checkpoints=2, out="out", **plan)
    assert (results.start, results.curves[-1].steps) == (str(run), [0, 1536])
    (chosen,) = (
        e for e in results.responses + results.shipped if e.method == results.chosen["win share"]
    )
    assert (results.gain, results.lower_bound) == (chosen.gain.mean, max(chosen.gain.low, 0))
    seeds = [
        {*np.load(next(Path().glob(f"out/jobs/{stage}-0-*")))["seeds"]}
        for stage in ("trial", "match")
    ]
    assert seeds[0].isdisjoint(seeds[1])
    main([*shlex.split(results.command)[1:], "--out", "again", "--workers", "1"])
    assert load_results("again") == results


def test_the_payoff_tensor_has_each_seats_return_in_each_line_up(capsys):
    main(
        [
            *COMMAND.split(),
            "--agents",
            "heuristic",
            "players:Lowest",
            "--payoffs",
            "--deals",
            "40",
            "--out",
            "out",
        ]
    )
    results, payoffs = load_results("out"), np.load("out/payoffs.npz")["payoffs"]
    assert payoffs.tolist() == results.payoffs.returns
    alone = [payoffs[seat][tuple(int(each != seat) for each in range(3))] for seat in range(3)]
    assert alone == pytest.approx([seat.mean_return for seat in results.agents[0].by_seat])
    assert payoffs.sum(axis=0) == pytest.approx(np.ones((2, 2, 2)))
    pytest.importorskip("pyspiel")
    pytest.importorskip("networkx")
    capsys.readouterr()
    runpy.run_path(EXAMPLES / "alpha_rank.py")["main"]("out")
    assert capsys.readouterr().out.startswith("heuristic: ")


def test_a_clear_comparison_stops_early_with_the_figures_of_a_plain_one():
    results = run_benchmark(GAME, ["heuristic", "random"], until_clear=True, deals=4000)
    assert results.deals in LOOKS[:4]
    assert results.differences[0].better == "heuristic"
    assert (
        results.agents == run_benchmark(GAME, ["heuristic", "random"], deals=results.deals).agents
    )
    level = run_benchmark(GAME, ["heuristic", "heuristic"], until_clear=True, deals=100)
    assert (level.deals, level.differences[0].better) == (100, None)
    with pytest.raises(ValueError, match="compares two agents"):
        run_benchmark(GAME, ["random"] * 3, until_clear=True)


def test_stopping_early_makes_a_false_claim_about_one_time_in_twenty():
    """Normal resamples stand in for the bootstrap's, whose own coverage `test_intervals` has."""
    rng, claims = np.random.default_rng(0), []
    noise = rng.normal(size=300)
    noise = np.r_[0, (noise - noise.mean()) / noise.std()]
    for _ in range(1000):
        leads = (rng.binomial(4, 0.25, LOOKS[-1]) - 1) / 3
        seen = (leads[:deals] for deals in LOOKS)
        looks = (Resampled(s.mean() + noise * s.std() / len(s) ** 0.5, len(s), -1, 1) for s in seen)
        claims.append(any(map(sign_at_a_look, looks)))
    assert 0.03 < np.mean(claims) < 0.065


def test_many_matches_and_their_differences_take_little_memory():
    rng, match = np.random.default_rng(0), Match(GAME, ["random"] * 2, 2048, 0)

    def side():
        wins, tally = np.eye(3)[rng.integers(3, size=(2048, 3))], Tally(2048, 3, 0)
        tally.add(0, Rotations(wins, wins, np.zeros((3, 6)), np.zeros(0)))
        return Side(match, tally, 0)

    side().win_share()  # All matches share the resamples that this draws.
    tracemalloc.start()
    sides = {str(number): side() for number in range(32)}
    differences = paired_differences(GAME, {"random": sides})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(differences) == 496
    assert peak < 5e6  # Plain sums would take 9 MB, and the pairs' resamples 16 MB.


@pytest.mark.parametrize("workers", [1, 2])
def test_a_reusable_agent_is_built_once_for_each_seat_and_worker(workers):
    def played(name):
        Path("built").write_text("")
        results = run_benchmark(GAME, {"A": f"players:{name}"}, deals=130, workers=workers)
        return results.agents, Path("built").read_text().split()

    (kept, builders), (anew, many) = played("Reusable"), played("Counted")
    assert kept == anew
    assert len(many) == 1 + 5 * 3 * (1 + 2)  # Jobs, rotations, and its seats in the two duels.
    assert all(builders.count(each) <= 3 + (each == str(os.getpid())) for each in builders)
