"""Sweeps as a paper's main table, and results side by side."""

import csv
import dataclasses
import shlex
from pathlib import Path

import pytest

import runnerup
from runnerup.benchmarks import combine_results, load_results, run_benchmark, run_suite, run_sweep
from runnerup.benchmarks.report.blocks import Table
from runnerup.benchmarks.report.published import with_published
from runnerup.benchmarks.report.sections import sections_of
from runnerup.cli import main
from runnerup.train import train_agent

GAME = runnerup.make_game("why_first", stages=1)
SMALL = {"steps": 200, "games_per_rollout": 8, "evaluations": 2, "evaluation_deals": 4}
PUBLISHED = Path(runnerup.benchmarks.__file__).parent / "results"
UNSTABLE = "tests.train.learners:Unstable"
ARMS = f"""
steps = 999
hidden_layers = [8]

[PPO]
recipe = "basic"
steps = 100

["R-NaD"]
learner = "rnad"
vary.eta = [0.1, 0.2]

[broken]
learner = "{UNSTABLE}"
"""


def sweep(out="out", game=GAME, **more):
    return run_sweep(
        game, out, **{"seeds": [0], "settings": SMALL, "deals": 4, "report": False} | more
    )


def a_run(seed=0):
    return train_agent(GAME, f"run-{seed}", seed=seed, **SMALL | {"evaluations": 0})


def tables(results):
    blocks = sections_of(results)[0].blocks
    return {each.name: each for each in blocks if isinstance(each, Table)}


def test_each_arm_has_its_own_settings_and_one_that_diverges_is_reported():
    Path("arms.toml").write_text("\ufeff" + ARMS, "utf-8", newline="\r\n")
    results = sweep(arms="arms.toml", against=["heuristic", f"theirs={a_run()}"], report=True)
    used = {e.name: (e.settings["recipe"], e.settings["steps"]) for e in results.settings}
    assert used == {
        "PPO": ("basic", 100),
        "R-NaD, eta=0.1": ("brisk", 200),
        "R-NaD, eta=0.2": ("brisk", 200),
        "broken": ("brisk", 200),
    }
    assert {tuple(each.settings["hidden_layers"]) for each in results.settings} == {(8,)}
    broken = results.settings[-1]
    assert (broken.overall, broken.against) == (None, {})
    assert "policy_loss is nan" in broken.runs[0].diverged
    assert tables(results)["settings"].rows[-1][1:4] == ["diverged in 1 of 1"] * 3
    assert "diverged,1," in Path("out/results.csv").read_text()
    assert load_results("out") == results

    heuristic, theirs = (each for each in results.curves if each.name == "R-NaD, eta=0.2")
    run = Path("out/runs/setting-2/seed-0")
    own = [*csv.DictReader((run / "curve.csv").read_text().splitlines())]
    assert heuristic.values == pytest.approx([float(r["win_share_against_heuristic"]) for r in own])
    assert (theirs.measure, theirs.steps) == ("win share against theirs", heuristic.steps)
    assert theirs.values[-1] == results.settings[2].runs[0].against["theirs"].win_share.mean
    rows = csv.DictReader((run / "progress.csv").read_text().splitlines())
    spent = sum(float(row["cpu_seconds"]) for row in rows)
    assert (theirs.cpu_seconds[0], theirs.cpu_seconds[-1]) == (0, pytest.approx(spent, abs=1e-3))
    assert "CPU time (s)" in Path("out/figures/learning-by-cpu-time.svg").read_text()


def test_arms_from_python_are_in_its_command_and_a_suite_scores_each_run():
    game, arms = runnerup.make_game("why_first"), {"PPO": {}, "=MMD": {"learner": "mmd"}}
    few = SMALL | {"evaluations": 0}
    results = sweep(game=game, arms=arms, suite="standard", settings=few, deals=2)
    run = results.settings[1].runs[0]
    suite = run_suite("standard", [Path("out", run.folder)], game="why_first", deals=2)
    (row,) = suite.events["why_first"].cross_play.table.values()
    shares = {rival: cell.win_share.mean for rival, cell in row.items()}
    arm = results.settings[1]
    assert {rival: each.interquartile_mean for rival, each in arm.line_ups.items()} == shares
    assert arm.suite[0].mean.interquartile_mean == pytest.approx(sum(shares.values()) / len(shares))
    assert arm.suite[0].worst.interquartile_mean == pytest.approx(min(shares.values()))
    assert tables(results)["suite"].headers[1:] == [
        "win share, mean",
        "win share, worst",
        "CPU time",
    ]
    main([*shlex.split(results.command)[1:], "--out", "again", "--workers", "1"])
    assert load_results("again") == results


def test_an_unfinished_sweep_does_not_go_on_with_edited_arms():
    def stop(_):
        raise KeyboardInterrupt

    Path("arms.toml").write_text("[a]\nent_coef = 0.5\n[b]")
    with pytest.raises(KeyboardInterrupt):
        sweep(arms="arms.toml", on_progress=stop)
    for edited in ("[a]\n[b]", "[c]\n[a]\nent_coef = 0.5\n[b]"):
        Path("arms.toml").write_text(edited)
        with pytest.raises(ValueError, match="another unfinished run"):
            sweep(arms="arms.toml")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"arms": {"steps": 5}}, "a table of settings for each arm"),
        ({"arms": {"a": {"seed": 1}}}, "seed can't be among"),
        ({"arms": {"a": {"gamma": 1}}, "vary": {"gamma": [0, 1]}}, "sets gamma, which is also"),
        ({"arms": {"a": {"learner": "nfsp", "eta": 1}}}, "(?s)unknown setting 'eta'.*the arm 'a'"),
        ({"arms": {"a": {"vary": {"gamma": [1, 1]}}}}, "gamma has a value twice"),
        ({"arms": {"a": {"vary": {"gamma": [1]}}, "a, gamma=1": {}}}, "labels has a value twice"),
        ({"suite": "population"}, "no event of why_first-v0 with this choice of stages"),
        ({"game": runnerup.make_game("why_first"), "suite": "population", "seed": 1}, "leave seed"),
    ],
)
def test_bad_arms_are_refused_before_there_is_a_folder(more, message):
    with pytest.raises(ValueError, match=message):
        sweep(**more)
    assert not Path("out").exists()


def benchmark(out, agents, game=GAME, **more):
    return run_benchmark(game, agents, out=out, report=False, **{"deals": 4} | more)


def test_benchmarks_combine_in_the_opponents_that_they_share(capsys):
    first = benchmark("a", [f"mine={a_run()}", "heuristic"])
    second = benchmark("b", ["mine=random"], against=["heuristic", "random"])
    assert combine_results(["a", "b"]).cross_play.table == {
        "mine": first.duels["mine"],
        "mine (b)": {"heuristic": second.cross_play.table["mine"]["heuristic"]},
    }
    main(["report", "a", "b", "--out", "both"])
    assert "mine (b)" in capsys.readouterr().out
    assert f"a is from: {first.command}" in Path("both/report.html").read_text()


def test_sweeps_combine_into_one_table():
    parts = [sweep(name, arms={name: {"learner": name}}) for name in ("ppo", "mmd")]
    both = combine_results(["ppo", "mmd", "./ppo"])
    assert [arm.against for arm in both.settings] == [each.settings[0].against for each in parts]
    assert both.settings[1].runs[0].folder == "mmd/runs/setting-0/seed-0"
    assert both.curves == parts[0].curves + parts[1].curves


def test_results_that_cannot_be_compared_are_refused_with_the_reason():
    for seed in (0, 1):
        a_run(seed)
    benchmark("a", ["random"], against=["rival=run-0"])
    others = {
        "their deals: 4 against 5": {"deals": 5},
        "their seed: 0 against 1": {"seed": 1},
        "their stages: 1 against 2": {"game": runnerup.make_game("why_first", stages=2)},
        "no opponent in common$": {},
        "their rival are different agents": {"against": ["rival=run-1"]},
    }
    for number, (message, more) in enumerate(others.items()):
        benchmark(str(number), ["heuristic"], **{"against": ["random"]} | more)
        with pytest.raises(ValueError, match=message):
            combine_results(["a", str(number)])
    for run in ("run-0", "run-1"):
        sweep(
            f"sweep-{run}", against=["random", f"rival={run}"], settings=SMALL | {"evaluations": 0}
        )
    with pytest.raises(ValueError, match="differ in their opponents"):
        combine_results(["sweep-run-0", "sweep-run-1"])
    with pytest.raises(ValueError, match="their kind: benchmark against suite"):
        combine_results(["a", PUBLISHED / "standard-v2"])
    with pytest.raises(ValueError, match=r"their suite: .*standard.* against .*population"):
        combine_results([PUBLISHED / "standard-v2", PUBLISHED / "population-v1"])


def test_checkpoints_of_two_runs_that_have_one_name_are_different_opponents():
    for seed, out in enumerate("ab"):
        train_agent(GAME, f"sweep-{out}/run", seed=seed, **SMALL | {"evaluations": 1})
        benchmark(out, ["random"], against=[f"sweep-{out}/run/checkpoints"])
    benchmark("c", ["heuristic"], against=["sweep-a/run/checkpoints"])
    assert [*combine_results(["a", "c"]).cross_play.table] == ["random", "heuristic"]
    with pytest.raises(ValueError, match=r"run@0 .* are different agents"):
        combine_results(["a", "b"])


def test_a_runs_curve_is_shown_only_in_the_game_that_it_was_measured_in():
    run = train_agent(GAME, "run", **SMALL)
    other = runnerup.make_game("why_first", stages=1, num_players=3)
    assert benchmark("same", [run]).curves
    assert not benchmark("other", [run], other).curves


def test_a_suites_report_has_the_published_baselines_if_it_played_their_deals():
    ours = load_results(PUBLISHED / "population-v1")
    event = ours.events["why_first"]
    table = {"mine": event.cross_play.table["ppo"], "random": event.cross_play.table["random"]}
    mine = dataclasses.replace(
        event,
        cross_play=dataclasses.replace(event.cross_play, table=table),
        headlines=[
            dataclasses.replace(h, agent="mine") for h in event.headlines if h.agent == "ppo"
        ],
    )
    results = dataclasses.replace(ours, events={"why_first": mine})
    rows = {row[2]: row[3:] for row in tables(results)["headline"].rows}
    assert [*rows] == ["mine", *(f"{n} (published)" for n in ("heuristic", "ppo", "selfplay-v0"))]
    assert rows["mine"] == rows["ppo (published)"]
    fewer = dataclasses.replace(ours, events={"why_first": dataclasses.replace(mine, deals=8)})
    assert with_published(fewer) == fewer
