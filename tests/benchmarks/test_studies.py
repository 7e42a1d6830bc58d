"""Suites, best responses, sweeps, and models that their owner trusts."""

import hashlib
import random
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import runnerup
from runnerup.agents import AgentError, DeclinedError, best_responses
from runnerup.agents.shipped import SHIPPED
from runnerup.benchmarks import (
    interquartile_mean,
    load_results,
    run_benchmark,
    run_exploit,
    run_suite,
    run_sweep,
)
from runnerup.cli import main

GAME = runnerup.make_game("why_first", stages=1)
REROLL = runnerup.make_game("first_to_reverse", reroll=True, turnarounds=[6, 8, 9, 11])
TINY = {"games_per_rollout": 32, "hidden_layers": [8], "evaluation_deals": 4, "evaluations": 2}


def test_the_standard_suite_and_its_opponents_weights_are_fixed():
    """If this fails, the suite needs a new version, or papers can no longer be compared."""
    suite = Path(runnerup.benchmarks.__file__).with_name("suites") / "standard-v1.toml"
    digest = hashlib.sha256(" ".join(suite.read_text().split()).encode())
    for game in ("why_first", "pod_racing", "second_chance"):
        digest.update((SHIPPED / f"{game}-4p.npz").read_bytes())
    assert digest.hexdigest()[:16] == "9538643097f8f511"


def test_so_are_the_later_versions():
    suites, digest = Path(runnerup.benchmarks.__file__).with_name("suites"), hashlib.sha256()
    for name in ("standard-v2", "variants-v2"):
        digest.update(" ".join((suites / f"{name}.toml").read_text().split()).encode())
    for path in sorted(SHIPPED.glob("selfplay-v1/*.npz")):
        digest.update(path.read_bytes())
    assert digest.hexdigest()[:16] == "99d49b888ecc893f"


def test_a_suite_plays_the_events_that_an_agent_fits(capsys):
    solo = str(SHIPPED / "second_chance-1p.npz")
    main(["benchmark", "second_chance", "--suite", "standard", "--agents", solo, "--deals", "2"])
    results = load_results(next(Path("results").iterdir()))
    assert list(results.events) == ["second_chance_solo"]
    assert "num_players=1, not num_players=4" in results.skipped[0]
    assert "only the first 2 of its 4,096 deals" in capsys.readouterr().out


def test_a_suite_tells_an_agent_that_declines_from_one_that_has_a_bug():
    def buggy(game):
        np.zeros(game.num_players).reshape(1)
        return runnerup.make_agent("random", game)

    def choosy(game):
        if game.num_players > 1:
            raise DeclinedError("it plays alone")
        return runnerup.make_agent("random", game)

    (skipped,) = run_suite(agents=[choosy], game="second_chance", deals=1).skipped
    assert skipped.endswith("choosy declines second_chance: it plays alone")
    with pytest.raises(AgentError, match=r"raised ValueError at .*test_studies.py:\d+: cannot res"):
        run_suite(agents=[buggy, choosy], game="second_chance", deals=1)


def test_in_a_solo_game_the_gain_is_in_return(capsys):
    solo = runnerup.make_game("second_chance", num_players=1, sheets=1)
    results = run_exploit(solo, "random", steps=0, search_deals=2, out="out", report=False)
    assert results.gain == results.shipped[0].return_gain > 10
    assert results.responses[0].return_gain > 10
    assert results.searched is None  # No policy plays a single sheet.
    main(["report", "out"])
    assert f"Gain found: {results.gain:.3f} in return" in capsys.readouterr().out


def test_an_interval_over_runs_needs_three_that_differ_and_keeps_within_bounds():
    assert interquartile_mean([0.03, 0.04]).interval is None
    assert interquartile_mean([0.034] * 5).interval is None
    assert interquartile_mean([0.0, 0.01, 0.1]).interval.low < 0
    assert interquartile_mean([0.0, 0.01, 0.1], bounds=(0, 1)).interval.low == 0


def test_a_suites_cell_is_the_plain_benchmark_with_the_suites_seed():
    def heuristic(game):
        return runnerup.make_agent("random", game)

    (event,) = run_suite(agents=[heuristic], game="Why First?", deals=8).events.values()
    plain = run_benchmark(event.game, ["random", "ppo"], deals=8, seed=1000).agents[0]
    assert event.cross_play.table["heuristic (2)"]["ppo"].by_seat == plain.by_seat


def test_exploit_finds_most_of_the_exact_gain_and_no_more():
    exact = np.mean(
        [each.gain for each in best_responses(REROLL, [runnerup.make_agent("random", REROLL)] * 4)]
    )
    settings = {"hidden_layers": [32, 32], "games_per_rollout": 1024, "learning_rate": 5e-3}
    results = run_exploit(
        REROLL, "random", steps=200_000, search_deals=1, settings=settings, out="out"
    )
    assert [response.method for response in results.responses] == ["trained", "search"]
    assert 0.7 * exact < results.lower_bound < min(results.gain, exact)
    assert load_results("out") == results
    assert Path("out/figures/learning.pdf").is_file()


@pytest.mark.parametrize("has_memory", [False, True])
def test_exploits_search_takes_an_agent_with_no_memory_as_its_model_of_the_rivals(has_memory):
    rows = []

    class Lowest:
        def act(self, view):
            rows.append(len(view))
            return view.masks.argmax(axis=1)

    Lowest.has_memory, game = has_memory, runnerup.make_game("why_first", preset="tiny2")
    settings = TINY | {"games_per_rollout": 8}
    results = run_exploit(game, Lowest(), steps=1, deals=8, search_deals=16, settings=settings)
    assert (max(rows) > 16) != has_memory
    trained, search = results.responses
    assert results.searched == "trained"
    assert has_memory or search.result.win_share.mean > trained.result.win_share.mean


def test_exploit_trains_against_the_agent_itself_even_if_it_has_no_name():
    class Watched:
        rows = 0

        def act(self, view):
            Watched.rows = max(Watched.rows, len(view))
            if len(view) > 8:  # In training, where each seat must have a copy of its own.
                assert vars(self).setdefault("seat", view.seat) == view.seat
            return view.masks.argmax(axis=1)

    agent, settings = Watched(), TINY | {"games_per_rollout": 400, "evaluations": 0}
    results = run_exploit(GAME, agent, steps=1, deals=8, search_deals=0, settings=settings)
    assert agent.rows > 8
    (response,) = results.responses
    assert response.gain.mean == pytest.approx(response.result.win_share.mean - 0.25)


def test_a_sweep_is_the_same_on_workers_after_a_stop_and_from_its_own_command():
    plan = {"seeds": [0, 1, 2], "vary": {"ent_coef": [0.0, 0.5]}, "deals": 8}
    plan["settings"] = TINY | {"steps": 300, "opponents": "random", "greedy": True}

    def stop(done):
        if done > 0.2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_sweep(GAME, "first", on_progress=stop, **plan)
    results = run_sweep(GAME, "first", report=False, **plan)
    main([*shlex.split(results.command)[1:], "--out", "second", "--workers", "2"])
    assert load_results("second") == results

    assert [setting.name for setting in results.settings] == ["ent_coef=0.0", "ent_coef=0.5"]
    setting = results.settings[1]
    assert setting.settings["ent_coef"] == 0.5
    scores = [[each.win_share.mean for each in run.against.values()] for run in setting.runs]
    assert setting.overall == interquartile_mean(scores, same_runs=True)
    run = run_benchmark(GAME, [Path("first", setting.runs[2].folder), "heuristic"], deals=8)
    assert run.agents[0].by_seat == setting.runs[2].against["heuristic"].by_seat
    assert [len(curve.intervals) for curve in results.curves] == [3] * 4
    assert [len(curve.values) for curve in run.curves] == [3, 3]


def test_a_maskable_ppo_file_is_loaded_only_if_it_is_trusted(capsys, monkeypatch):
    from sb3_contrib import MaskablePPO

    model = MaskablePPO("MlpPolicy", runnerup.train.make_vec_env("why_first", 2, stages=1), seed=0)
    model.save("model.zip")
    command = ["benchmark", "why_first", "--agents", "model.zip", "--deals", "4", "--workers", "1"]
    with monkeypatch.context() as patched, pytest.raises(SystemExit):  # noqa: PT012
        patched.delattr("cloudpickle.loads")
        main(command)
    assert "pass --trust" in capsys.readouterr().err

    generator = random.getstate()
    main([*command, "--option", "stages=1", "--trust"])
    assert re.search(r"model.zip +1 +0\.\d+", capsys.readouterr().out)
    assert random.getstate() == generator
    trusted, view = runnerup.train.TrustedModel("model.zip"), GAME.new_batch(9, seed=0).view(0)
    wanted, _ = model.predict(view.observations, action_masks=view.masks, deterministic=True)
    assert runnerup.make_agent(trusted, GAME, greedy=True).act(view).tolist() == wanted.tolist()
    with pytest.raises(ValueError, match="but pod_racing has"):
        trusted(runnerup.make_game("pod_racing"))
