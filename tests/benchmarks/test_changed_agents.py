"""An interrupted study never silently reports two agents as one."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import runnerup
from runnerup.agents.shipped import SHIPPED
from runnerup.benchmarks import load_results, run_benchmark, run_exploit, run_suite, run_sweep
from runnerup.cli import main

GAME = runnerup.make_game("why_first")
PPO, SELFPLAY = SHIPPED / "why_first-4p.npz", SHIPPED / "selfplay-v0" / "why_first-4p.npz"
TINY = {"recipe": "basic", "games_per_rollout": 4, "hidden_layers": [4], "evaluations": 0}


def benchmark(agent="players:Model", **more):
    return run_benchmark(GAME, [agent, "heuristic"], deals=40, report=False, **more)


def suite(**more):
    return run_suite(agents=["players:Model"], game="why_first", deals=8, report=False, **more)


def exploit(agent="players:Model", **more):
    plan = {"steps": 100, "deals": 8, "search_deals": 0, "settings": TINY}
    return run_exploit(GAME, agent, report=False, **plan, **more)


def sweep(out="fresh", against="players:Model", settings=None, **more):
    settings = TINY | {"steps": 100} | ({"opponents": against} if settings is None else settings)
    plan = {"seeds": [0], "against": [against], "deals": 8, "settings": settings}
    return run_sweep(GAME, out, report=False, **plan, **more)


def unfinished(study, *arguments, **more):
    study(*arguments, out="out", **more)
    Path("out/results.json").unlink()
    return work()


def work():
    """When each job was finished, and each training run was begun."""
    paths = [*Path("out").glob("jobs/*"), *Path("out").rglob("run.json")]
    return {path: path.stat().st_mtime_ns for path in paths}


@pytest.fixture(autouse=True)
def _with_a_model(_in_a_folder_with_players):
    Path("model").write_text("1")
    shutil.copy(PPO, "mine.npz")


@pytest.fixture
def edit(monkeypatch):
    """Writes a module, as between two commands."""

    def write(name, text):
        Path(f"{name}.py").write_text(text)
        for each in ("own", "helper"):
            sys.modules.pop(each, None)
        monkeypatch.syspath_prepend(Path.cwd())

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield write
    write("own", "")


@pytest.mark.parametrize("study", [benchmark, suite, exploit, sweep])
def test_an_agent_that_plays_otherwise_stops_it_until_its_jobs_are_done_again(study):
    before = unfinished(study)
    Path("model").write_text("-1")
    with pytest.raises(ValueError, match=r"players:Model now plays .* --if-changed redo .* keep"):
        study(out="out")
    assert work() == before
    assert study(out="out", if_changed="redo") == study()


def test_an_agent_that_is_put_back_goes_on_with_no_caution():
    before = unfinished(benchmark)
    Path("model").write_text("-1")
    with pytest.raises(ValueError, match="can't simply go on"):
        benchmark(out="out")
    Path("model").write_text("1")
    assert benchmark(out="out") == benchmark()
    assert work() == before


def test_kept_jobs_leave_a_caution_that_outlasts_further_interruptions(capsys):
    before = unfinished(benchmark)
    Path("model").write_text("-1")
    assert unfinished(benchmark, if_changed="keep") == before
    Path("model").write_text("1")
    command = "benchmark why_first --agents players:Model heuristic --deals 40 --workers 1"
    main([*command.split(), "--out", "out"])
    (caution,) = load_results("out").cautions
    assert "players:Model changed" in caution
    assert caution in capsys.readouterr().out
    assert caution in Path("out/report.html").read_text("utf-8")

    Path("out/results.json").unlink()
    shutil.copytree("out/jobs", "again/jobs")
    shutil.copy("out/plan.json", "again")
    main([*command.split(), "--out", "again", "--if-changed", "redo"])
    assert load_results("again") == benchmark()


def test_only_the_jobs_of_the_agent_that_changed_are_done_again():
    def crossed(**more):
        agents = ["players:Lowest", "players:Model"]
        return run_benchmark(GAME, agents, cross_play=True, deals=8, report=False, **more)

    before = unfinished(crossed)
    Path("model").write_text("-1")
    assert crossed(out="out", if_changed="redo", workers=2) == crossed()
    assert [path.name for path, _ in before.items() & work().items()] == ["match-1-deal-0.npz"]


def test_an_agent_that_cannot_repeat_goes_on_with_a_caution_after_a_few_deals():
    before = unfinished(benchmark, "players:Sampling")
    Path("asked").unlink()
    (caution,) = benchmark("players:Sampling", out="out").cautions
    assert "games with players:Sampling don't repeat" in caution
    assert work() == before
    assert set(Path("asked").read_text().split()) == {"2"}
    assert benchmark("players:Sampling", out="unbroken").cautions == []


def test_objects_of_one_name_are_told_apart_by_their_play():
    def called(name):
        return lambda game: runnerup.make_agent(name, game)

    unfinished(benchmark, called("heuristic"))
    with pytest.raises(ValueError, match="<lambda> now plays"):
        benchmark(called("random"), out="out")
    assert benchmark(called("heuristic"), out="out") == benchmark(called("heuristic"))


@pytest.mark.parametrize(
    "study",
    [
        lambda **more: benchmark("mine.npz", **more),
        lambda **more: exploit("mine.npz", **more),
        lambda **more: sweep(against="mine.npz", settings={}, **more),
        lambda **more: sweep(against="random", settings={"opponents": "mine.npz"}, **more),
        lambda **more: sweep(
            against="random", settings={"teacher": "mine.npz", "teacher_steps": 50}, **more
        ),
    ],
    ids=["player", "exploited", "rival", "opponent", "teacher"],
)
def test_other_weights_stop_it_until_their_jobs_are_done_again(study):
    unfinished(study)
    shutil.copy(SELFPLAY, "mine.npz")
    with pytest.raises(ValueError, match=r"mine\.npz changed"):
        study(out="out")
    assert study(out="out", if_changed="redo") == study()


def test_a_sweep_trains_again_only_the_runs_that_began_from_a_changed_file():
    def started(**more):
        settings = {"steps": 100, "games_per_rollout": 4, "evaluations": 0}
        plan = {"seeds": [0], "vary": {"init": ["ppo", "mine.npz"]}, "against": ["random"]}
        return run_sweep(GAME, settings=settings, deals=8, report=False, **plan, **more)

    before = unfinished(started)
    Path("mine.npz").write_bytes(PPO.read_bytes() + b" ")
    with pytest.raises(ValueError, match=r"mine\.npz changed"):
        started(out="out")
    started(out="out", if_changed="redo")
    assert {path.parts[2] for path, _ in before.items() & work().items()} == {"setting-0"}


@pytest.mark.parametrize("role", ["opponents", "algorithm"])
def test_a_sweep_notices_a_change_in_what_a_users_code_imports(role, edit):
    edit("helper", "RATE = 1")
    edit(
        "own",
        "from helper import RATE\nfrom players import Lowest as opponents\n"
        "from sb3_contrib import MaskablePPO\nclass algorithm(MaskablePPO): pass",
    )
    plan = {"against": "random", "settings": {role: f"own:{role}"}}
    before = unfinished(sweep, **plan)
    edit("helper", "RATE = 2")
    with pytest.raises(ValueError, match=f"own:{role} changed"):
        sweep("out", **plan)
    (caution,) = sweep("out", if_changed="keep", **plan).cautions
    assert f"own:{role} changed" in caution
    assert work() == before


def test_code_that_has_finished_nothing_may_change_freely(edit):
    edit("own", "from players import Lowest\nclass Agent(Lowest):\n    act = lambda *_: 1 / 0")
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        benchmark("own:Agent", out="out")
    edit("own", "from players import Lowest as Agent")
    assert benchmark("own:Agent", out="out").cautions == []


def test_a_sweep_of_policies_compares_them_under_one_recipe_and_goes_on():
    command = (
        "sweep why_first --vary policy=flat,sb3_contrib.ppo_mask:MlpPolicy --seeds 0 --steps 50 "
        "--set games_per_rollout=4 --set evaluations=0 --deals 4 --workers 1 --out out"
    )
    plan = {"seeds": [0], "settings": {"games_per_rollout": 4, "evaluations": 0, "steps": 50}}
    policies = {"policy": ["flat", "sb3_contrib.ppo_mask:MlpPolicy"]}
    before = unfinished(run_sweep, GAME, vary=policies, deals=4, report=False, **plan)
    main(command.split())
    assert work() == before
    results = load_results("out")
    flat, own = (setting.settings for setting in results.settings)
    assert ([key for key in flat if flat[key] != own[key]], flat["recipe"]) == (["policy"], "brisk")
    assert results.cautions == []


def test_a_sweep_whose_config_has_changed_is_another_sweep():
    Path("config.toml").write_text("ent_coef = 0.1")
    unfinished(sweep, against="random", config="config.toml")
    Path("config.toml").write_text("ent_coef = 0.2")
    with pytest.raises(ValueError, match="another unfinished run, of other ent_coef"):
        sweep("out", against="random", config="config.toml")


def test_a_plan_never_chooses_what_is_imported(edit):
    unfinished(sweep, against="random", settings={})
    edit("own", "open('ran', 'w')")
    plan = json.loads(Path("out/plan.json").read_text())
    plan["settings"]["all runs"]["opponents"] = ["own:Agent"]
    Path("out/plan.json").write_text(json.dumps(plan))
    with pytest.raises(ValueError, match="of other opponents"):
        sweep("out", against="random", settings={})
    assert not Path("ran").exists()
