import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import runnerup
from runnerup.cli import main
from runnerup.cli.arguments import game_from
from tests.support import TESTS


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_games_lists_every_game(capsys):
    main(["games"])
    listed = [line.split()[0] for line in capsys.readouterr().out.splitlines()[2:]]
    assert listed == runnerup.games()


def test_demo_prints_a_win_share_and_where_the_run_is(capsys):
    main(["demo", "--steps", "1", "--deals", "20"])
    printed = capsys.readouterr().out
    rows = re.findall(r"^(\w+) +0\.\d+ +0\.\d+ to 0\.\d+ *$", printed, re.MULTILINE)
    assert rows == ["random", "heuristic", "ppo"]
    assert len(printed.splitlines()) < 12
    assert max(map(len, printed.splitlines())) <= 100
    run = Path(re.search("saved in (.*)", printed)[1])
    assert {path.name for path in run.iterdir()} >= {"agent.npz", "run.json", "benchmark"}
    assert json.loads((run / "run.json").read_text())["config"]["opponents"] == ["self"]


def test_a_runs_folder_is_an_agent(capsys):
    run, option = "my [bold] rün", ["--option", "num_players=3"]
    main(["train", "why_first", "--steps", "1e3", "--seed", "2", "--out", run, *option])
    main(
        ["benchmark", "why_first", "--agents", run, "random", "--deals", "9", "--out", "b", *option]
    )
    assert re.search(rf"{re.escape(run)} +1 +0\.\d+", capsys.readouterr().out)
    saved = json.loads(Path("b/results.json").read_text())
    assert [(row["name"], row["seats"]) for row in saved["agents"]] == [(run, 1), ("random", 2)]


@pytest.mark.parametrize("name", runnerup.games())
def test_every_game_trains_and_is_benchmarked(name, capsys):
    options = ["--option", "reroll=True"] * ("reroll" in runnerup.make_game(name).options)
    main(["train", name, "--steps", "1", "--set", "evaluation_deals=4", "--out", "run", *options])
    main(["benchmark", name, "--agents", "run", "--deals", "5", "--workers", "1", *options])
    assert re.search(r"\nrun +1 +[01]\.\d+", capsys.readouterr().out)


def test_solve_prints_the_chances_and_what_a_best_response_gains(capsys):
    main(["solve", "first_to_reverse"])
    assert re.findall(r"0\.\d+", capsys.readouterr().out) == [
        "0.2408",
        "0.2636",
        "0.2365",
        "0.2592",
    ]
    variant = ["--option", "reroll=true", "--option", "turnarounds=6,8,9,11"]
    main(["solve", "first_to_reverse", *variant])
    assert capsys.readouterr().out.count("0.00000") == 5  # Four gains, and their sum.
    main(["solve", "first_to_reverse", "--against", "random", *variant])
    assert "0.00000" not in capsys.readouterr().out


def test_a_closed_pipe_ends_a_command_quietly():
    closed, pipe = os.pipe()
    os.close(closed)
    done = subprocess.run(
        [sys.executable, "-m", "runnerup", "solve", "why_first", "--option", "preset=tiny3"],
        stdout=pipe,
        stderr=subprocess.PIPE,
        text=True,
    )
    os.close(pipe)
    assert done.returncode == 1
    assert "cut short" not in done.stderr


@pytest.mark.soak
def test_speed_compares_with_every_peer():
    """In a process of its own, since other tests fork, which JAX's threads make unsafe."""
    program = (
        "from runnerup.benchmarks.speed import peers; peers._PGX_SIZES = [8]\n"
        "from runnerup.benchmarks.speed import scaling, time_to_strength\n"
        "scaling.SETTINGS['games_per_rollout'] = time_to_strength._DEALS = 32\n"
        "from runnerup.cli import main\n"
        "main('speed why_first --seconds .01 --memory-steps 1e4 --out new/speed.json'.split())"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    peers = ["Pgx Leduc", "OpenSpiel Leduc", "OpenSpiel Goofspiel", "PettingZoo Leduc"]
    for words in [*peers, "one", "its start"]:
        assert re.search(rf"why_first.* [\d.]+ times {words}", printed)
    assert re.search(r"why_first, AEC +[\d,]+ +528 bytes +[\d.]+%", printed)
    assert "The peers' games are not ours" in printed
    stored = json.loads(Path("new/speed.json").read_text())
    assert f"{stored['rates'][0]['decisions_per_second']:,.0f}" in printed
    assert stored.keys() <= json.loads((TESTS.parent / "docs/speed.json").read_text()).keys()
    pytest.importorskip("sb3_contrib")
    assert re.search(r"why_first +[\d,]+ +[\d.]+% +[\d.]+ times [\d,]+", printed)
    for recipe in ("brisk", "quick", "general"):
        assert re.search(rf"{recipe} +over [\d.]+ +[\d,]+ +0\.\d+", printed)
    assert f"{stored['workers'][0]['speed_up']:.2f} times as fast as one" in printed


@pytest.mark.parametrize("deck", ["[1,-2,3]", "1,-2,3", " [+1, -2, +3] ", "+1, -2, +3"])
def test_a_list_can_be_typed_in_several_ways(deck):
    long_deck = deck.replace("3", "3" + ",3" * 20)
    assert game_from("why_first", [f"deck={long_deck}"]).options["deck"] == [1, -2] + [3] * 21


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fly", "fly"),
        ("train chess", "unknown game 'chess'"),
        ("train why_first --steps many", "'many' is not a whole number"),
        ("train why_first --steps 1e999999999", "not a whole number"),
        ("train why_first --steps nan", "not a whole number"),
        ("train why_first --steps 0", "steps must be"),
        ("train why_first --option num_players=9", "num_players must be"),
        ("train why_first --option players", "name=value"),
        ("train why_first --option stages=1 --option stages=2", "given twice"),
        ("train why_first --out taken", "taken already exists"),
        ("train why_first --out taken/notes.txt/run", "Not a directory"),
        ("benchmark why_first", "--agents"),
        ("benchmark why_first --agents nobody --out new", "unknown agent 'nobody'"),
        ("benchmark why_first --agents random --deals 0", "deals must be"),
        ("benchmark why_first --agents random --out taken", "taken already exists"),
        ("benchmark why_first --agents" + " random" * 5, "1 to 4 entries"),
        ("benchmark why_first --agents random --workers 0", "workers must be"),
        ("benchmark why_first --agents random --record 1", "give --out too"),
        ("benchmark why_first --agents random --ray local --out new", "host:port or auto"),
        ("benchmark --suite standart", "did you mean 'standard'"),
        ("benchmark --suite standard --seed 1", "fixes its own"),
        ("benchmark --suite standard --deals 5000", "from 1 to 4096"),
        ("benchmark --suite standard --agents nobody", "unknown agent 'nobody'"),
        ("benchmark second_chance --suite variants", "no event of second_chance"),
        ("exploit why_first nobody", "unknown agent 'nobody'"),
        ("exploit why_first random --steps 0 --search-deals 0", "no response to try"),
        ("exploit why_first random --set seed=1", "exploit decides it"),
        ("exploit first_to_reverse random", "nothing to decide"),
        ("sweep why_first --seeds 1 1", "a value twice"),
        ("sweep why_first --vary gama=1,0.9", "did you mean 'gamma'"),
        ("sweep why_first --vary gamma=1,2", "gamma must be"),
        ("sweep why_first --vary steps=1,2 --steps 3", "both set and varied"),
        ("sweep why_first --against nobody", "unknown agent 'nobody'"),
        ("report taken", "No such file"),
        ("report taken/notes.txt", "can't be read as results"),
        ("train first_to_reverse", "nothing to decide, so nothing to learn"),
        ("train first_to_reverse", "--option reroll=true"),
        ("solve pod_racing", "only why_first and first_to_reverse"),
        ("solve first_to_reverse --option turnarounds=99,99,99,99", "the limit is"),
        ("train", "name a game"),
        ("train why_first --set learning_rat=1", "did you mean 'learning_rate'"),
        ("train why_first --set out=here", "unknown setting 'out'"),
        ("train why_first --set gamma=2", "gamma must be"),
        (
            "train why_first --set policy=placements",
            "unknown why_first policy 'placements': choose from flat",
        ),
        ("train why_first --set teacher=heuristic", "both a teacher and teacher_steps"),
        ("train why_first --opponents nobody", "unknown agent 'nobody'"),
        ("train why_first --device abacus", "the device 'abacus' can't be used"),
        ("train why_first --config taken/notes.txt", "can't be read as settings"),
        ("train --resume taken", "not a run's folder"),
        ("train --resume taken --seed 5", "give it nothing else"),
        ("train why_first --recipe basik", "did you mean 'basic'"),
        ("train why_first --init heuristic", "init must be a trained policy"),
        ("train why_first --init ppo --set hidden_layers=3", "leave hidden_layers out"),
        ("train why_first --set policy=nowhere:Policy", "can't import the policy"),
        ("train why_first --set policy=math:pi", "must be a subclass of MaskableActorCritic"),
        ("train why_first --set algorithm=math:pi", "must be a subclass of MaskablePPO"),
        ("train why_first --set algorithm=ppo", "algorithm must be module:name"),
        ("train why_first --set algorithm_kwargs.kl=1", "unexpected keyword argument 'kl'"),
        ("train why_first --set algorithm_kwargs.gamma=1", "the trainer decides"),
        ("train why_first --set policy_kwargs.ortho_init=false", "are for a policy class"),
        ("train why_first-v7", "why_first has no version 7 here, only version 0"),
        ("demo --deals 0", "deals must be"),
        ("speed --seconds 0", "seconds must be"),
        ("speed --out taken/notes.txt", "already exists"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(command, message, capsys):
    Path("taken").mkdir()
    Path("taken/notes.txt").write_text("mine")
    with pytest.raises(SystemExit) as stop:
        main(command.split())
    printed = capsys.readouterr()
    assert stop.value.code != 0
    assert printed.out == ""
    assert len(printed.err.splitlines()) == 1
    assert message in printed.err
    assert sorted(map(str, Path().rglob("*"))) == ["taken", "taken/notes.txt"]


def test_a_missing_extra_is_named():
    program = "import sys; sys.modules['torch'] = None; from runnerup.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "demo"], capture_output=True, text=True)
    assert done.returncode == 1
    assert re.fullmatch(r"runnerup: .*pip install '\.\[train\]'.*\n", done.stderr)


@pytest.mark.parametrize(
    "launcher", [[sys.executable, "-m", "runnerup"], [Path(sys.executable).with_name("runnerup")]]
)
def test_both_launchers_find_an_agent_in_the_current_folder(launcher):
    Path("mine.py").write_text(
        "class Lowest:\n"
        "    def __init__(self, game): pass\n"
        "    def act(self, view): return view.masks.argmax(axis=1)\n"
    )
    command = [*launcher, "benchmark", "why_first", "--agents", "mine:Lowest", "--deals", "5"]
    done = subprocess.run([*command, "--workers", "1"], capture_output=True, text=True)
    assert re.search(r"\nmine:Lowest +1 +0\.\d+", done.stdout), done.stderr
