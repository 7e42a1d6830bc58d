"""No verdict misleads: neither who is better, nor a rating's limits, nor a response's gain."""

import csv
import itertools
import json
import math
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import runnerup
from runnerup.benchmarks import Curve, Estimate, load_results, run_benchmark, run_exploit
from runnerup.benchmarks.report import figures
from runnerup.benchmarks.report.blocks import CurvePlot, IntervalPlot, Table
from runnerup.benchmarks.report.sections import sections_of
from runnerup.benchmarks.report.spreadsheet import as_csv
from runnerup.benchmarks.report.text_tables import as_latex
from runnerup.cli import main

TESTS = Path(__file__).parents[1]
STORED = TESTS / "compatibility" / "stored"
POD_RACING = runnerup.make_game("pod_racing")
RACERS = ["population@leadfoot", "population@steady"]


def verdicts(results):
    """By the two agents in the order of the alphabet."""
    found = {}
    for each in results.differences:
        sign = 1 if each.first < each.second else -1
        ends = sorted([sign * each.win_share.low, sign * each.win_share.high])
        figures = sign * each.win_share.mean, *ends, sign * each.mean_return
        found[min(each.first, each.second), max(each.first, each.second)] = each.better, figures
    return found


def blocks_of(results):
    return [block for section in sections_of(results) for block in section.blocks]


def tables_of(results):
    return {block.name: block for block in blocks_of(results) if isinstance(block, Table)}


def rows_of(results, measure):
    return [
        row for row in csv.DictReader(as_csv(results).splitlines()) if row["measure"] == measure
    ]


@pytest.mark.parametrize("until_clear", [False, True])
def test_an_agent_is_not_better_for_being_the_odd_one_out(until_clear):
    both = [
        run_benchmark(POD_RACING, agents, deals=128, until_clear=until_clear)
        for agents in (RACERS, RACERS[::-1])
    ]
    assert all(each.agents[0].win_share.low > each.agents[1].win_share.high for each in both)
    assert verdicts(both[0]) == verdicts(both[1])
    assert both[0].deals == both[1].deals
    (difference,) = both[0].differences
    named, swapped = ([agent.win_share.mean for agent in each.agents] for each in both)
    assert difference.better == RACERS[0]
    assert difference.win_share.mean == pytest.approx(
        (named[0] - named[1] + swapped[1] - swapped[0]) / 2
    )
    assert both[0].duels[RACERS[1]][RACERS[0]] == both[1].agents[0]


@pytest.mark.parametrize(("players", "count"), [(2, 2), (3, 3), (4, 3)])
def test_every_order_of_the_agents_gives_the_same_verdicts(players, count):
    game = runnerup.make_game("why_first", num_players=players, stages=1)
    agents = ["heuristic", "random", "players:Lowest"][:count]
    first, *others = (
        verdicts(run_benchmark(game, order, deals=32)) for order in itertools.permutations(agents)
    )
    assert len(first) == math.comb(count, 2)
    assert all(each == first for each in others)
    for more in ({"cross_play": True}, {"against": ["random"], "payoffs": players < 4}):
        assert verdicts(run_benchmark(game, agents, deals=32, **more)) == first


@pytest.mark.parametrize("file", ["1/results/benchmark.json", "2/results.json"])
def test_an_older_files_one_line_up_gives_no_verdict(file):
    results = load_results(STORED / file)
    assert len(results.differences) == 1
    assert "differences" not in tables_of(results)
    assert any("run their command again" in str(block) for block in blocks_of(results))
    assert not rows_of(results, "win_share_difference_in_line_up")[0]["against"]
    assert all(row["against"] for row in rows_of(results, "win_share_difference"))


def test_a_rating_without_a_win_is_unbounded_in_every_file(capsys):
    words = "benchmark second_chance --option num_players=2 --agents heuristic random --cross-play"
    main([*words.split(), "--deals", "4", "--workers", "1", "--out", "out"])
    results = load_results("out")
    assert results.cross_play.table["random"]["heuristic"].win_share.mean == 0
    winner, loser = results.cross_play.ratings.elo.values()
    assert (winner.high, loser.low) == (math.inf, -math.inf)
    saved = json.loads(Path("out/results.json").read_text())["cross_play"]["ratings"]["elo"]
    assert (saved["heuristic"]["high"], saved["random"]["low"]) == (None, None)
    assert [(float(row["low"]), float(row["high"])) for row in rows_of(results, "rating")] == [
        (winner.low, math.inf),
        (-math.inf, loser.high),
    ]
    files = ["report.html", "tables/ratings.md", "tables/ratings.tex"]
    for text in [capsys.readouterr().out, *(Path("out", file).read_text() for file in files)]:
        assert f"{winner.low:+.0f} to unbounded" in text
        assert "unbounded to " in text


def test_so_it_is_in_the_report_of_an_older_file():
    results = load_results(STORED / "1" / "results" / "suite.json")
    cells = {row[0]: row[2] for row in tables_of(results)["second_chance-ratings"].rows}
    assert cells["random"].startswith("unbounded to ")
    assert "-inf" in [row["low"] for row in rows_of(results, "rating")]


def test_a_figure_ends_an_unbounded_interval_with_an_arrow():
    ratings = {"a": Estimate(300, 100, math.inf), "b": Estimate(-300, -math.inf, -100)}
    curve = Curve("run", "rating", [0, 1], [300, -300], [*ratings.values()])
    for draw, plot, axis, (down, up) in [
        (figures._intervals, IntervalPlot("", "", "rating", {"": ratings}), 0, "<>"),
        (figures._curves, CurvePlot("", "", [curve]), 1, "v^"),
    ]:
        draw(figure := Figure(), plot)
        drawn = {line.get_marker(): line.get_xydata()[:, axis] for line in figure.axes[0].lines}
        assert -math.inf < drawn[down].item() < -300 < 300 < drawn[up].item() < math.inf


def test_an_agent_is_never_chosen_as_the_response_to_itself():
    game = runnerup.make_game("why_first")
    results = run_exploit(game, "selfplay", steps=0, deals=64, search_deals=1)
    assert set(results.chosen.values()) <= {"heuristic", "ppo", "search"}


def test_the_lower_bound_counts_a_search_that_was_not_chosen():
    results = load_results(TESTS.parent / "benchmarks/results/exploit-pod_racing-selfplay-v1")
    trained, search = (each.return_gain_interval.low for each in results.responses)
    assert results.chosen["return"] == "trained"
    assert float(rows_of(results, "gain_lower_bound")[0]["value"]) == search > trained
    (found,) = (each for each in blocks_of(results) if str(each).startswith("Gain found"))
    assert f"search did better. A best response gains at least {search:.3f}" in found


def test_where_return_is_not_the_win_share_exploit_headlines_the_gain_in_return():
    results = run_exploit(POD_RACING, "heuristic", steps=0, deals=64, search_deals=1)
    by_method = {each.method: each for each in results.responses + results.shipped}
    chosen = by_method[results.chosen["return"]]
    assert (results.measure, results.gain) == ("return", chosen.return_gain)
    assert results.lower_bound == chosen.return_gain_interval.low > 0
    assert float(rows_of(results, "gain_lower_bound")[0]["value"]) == results.lower_bound
    (found,) = (each for each in blocks_of(results) if str(each).startswith("Gain found"))
    assert found.startswith(f"Gain found: {results.gain:.3f} in return")


def test_so_does_the_report_of_an_older_file():
    results = load_results(TESTS / "benchmarks" / "older_exploit.json")
    (response,) = results.responses
    assert response.gain.mean < 0 < response.return_gain
    assert tables_of(results)["gains"].title == "Gain in return"
    assert f"Gain found: {response.return_gain:.3f} in return" in str(blocks_of(results))
    (bound,) = rows_of(results, "gain_lower_bound")
    assert float(bound["value"]) == response.return_gain_interval.low


def test_a_sweeps_report_says_how_its_arms_differ_and_latex_keeps_the_caption():
    table = tables_of(load_results(TESTS.parent / "benchmarks/results/methods-small2"))["arms"]
    cells = {name: dict(zip(table.headers[1:], row, strict=True)) for name, *row in table.rows}
    assert float(cells["magnet_coef"]["magnet"]) > 0 == float(cells["magnet_coef"]["PPO"])
    assert set(cells["steps"].values()) == {"9000000"}
    assert "device" not in cells
    assert as_latex(table).startswith(f"% {table.title}\n\\begin")
