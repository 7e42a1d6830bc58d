"""A game with a v0 and a v1 plays both, and what was stored with v0 still opens."""

import dataclasses
import json
import shlex
from pathlib import Path

import gymnasium
import pytest

import runnerup
from runnerup import kit
from runnerup.benchmarks import load_results, run_benchmark, run_suite, write_report
from runnerup.benchmarks.schema.results_file import save_results
from runnerup.cli import main
from runnerup.envs import catalogue
from runnerup.envs.why_first.game import WhyFirst
from tests.seeing import random_record
from tests.support import TESTS, play

SMALL = {"steps": 100, "games_per_rollout": 32, "evaluations": 0}


def register_v1(kuhn):
    play_v0 = kuhn.play

    @kit.kernel
    def play_for_tenfold_stakes(table, setup, actions):
        play_v0(table, setup, actions)
        table.returns[0], table.returns[1] = 10 * table.returns[0], 10 * table.returns[1]

    @runnerup.register_game
    class KuhnV1(kuhn.Kuhn):
        version = 1
        rules = dataclasses.replace(kuhn.Kuhn.rules, play=play_for_tenfold_stakes)


@pytest.mark.filterwarnings("ignore:.*is out of date")
def test_both_are_played_and_a_bare_name_is_the_newest(game, kuhn):
    register_v1(kuhn)
    for name, stake in [("kuhn-v0", 1), ("kuhn-v1", 10), ("Kuhn", 10)]:
        state = runnerup.make_game(name).new_state(0)
        assert [play(state, [move]) for move in ("bet", "pass")][-1] == [stake, -stake]
    for version in (0, 1):
        assert gymnasium.make(f"runnerup/kuhn-v{version}").unwrapped.game.version == version
    assert runnerup.games().count("kuhn") == 1
    with pytest.raises(ValueError, match="kuhn has no version 2 here, only version 0 and 1"):
        runnerup.make_game("kuhn-v2")


def test_what_was_stored_with_v0_opens_as_v0(game, kuhn):
    random_record(game).save("record.json")
    run = runnerup.train.train_agent("kuhn", "run", **SMALL)
    results = run_benchmark(game, [run], deals=8, out="results", report=False)
    register_v1(kuhn)

    assert runnerup.load_record("record.json").game == game
    assert load_results("results") == results
    main([*shlex.split(results.command)[1:], "--workers", "1", "--out", "again"])
    assert load_results("again") == results
    assert runnerup.train.load_model(run).env.game == game
    runnerup.train.resume_training(run, steps=200)
    assert "train kuhn-v0 " in json.loads((run / "run.json").read_text())["command"]
    runnerup.make_agent(run, game)
    with pytest.raises(ValueError, match="trained for kuhn-v0, not kuhn-v1"):
        runnerup.make_agent(run, runnerup.make_game("kuhn"))


def test_a_suite_keeps_to_the_versions_that_it_was_made_with():
    runnerup.register_game(type("Newer", (WhyFirst,), {"version": 1}))
    (event,) = run_suite(agents=["random"], game="why_first", deals=1).events.values()
    assert event.game.id == "why_first-v0"


def test_results_give_the_same_report_where_their_game_is_not_installed():
    game = runnerup.make_game("why_first", num_players=2, stages=1)
    run_benchmark(game, ["heuristic", "random"], deals=8, cross_play=True, out="first")
    del catalogue._GAMES["why_first", 0]

    results = load_results("first")
    assert (results.game.id, results.game.options) == (game.id, game.options)
    write_report(results, "second")
    save_results(results, Path("second"))
    for name in ("report.html", "results.csv", "results.json"):
        assert Path("second", name).read_text() == Path("first", name).read_text()


@pytest.mark.parametrize(
    ("kind", "figure"),
    [
        ("benchmark", "0.220 (0.161 to 0.305)"),
        ("suite", "-18.000"),
        ("exploit", "Gain found: 0.389"),
        ("sweep", "0.472 (0.075 to 0.917)"),
    ],
)
def test_so_do_results_of_the_first_format(kind, figure, capsys):
    catalogue._GAMES.clear()
    main(["report", str(TESTS / f"compatibility/stored/1/results/{kind}.json"), "--out", "out"])
    assert figure in capsys.readouterr().out
