"""What people type and save gives the same as the clean form, or a suggestion."""

import json
import shutil
from pathlib import Path

import gymnasium
import pytest

import runnerup
from runnerup import make_agent, make_game
from runnerup.benchmarks import load_results
from runnerup.cli import main
from runnerup.cli.arguments import values_from
from runnerup.train import make_vec_env, resume_training, train_agent
from runnerup.train.recipes import settings_for
from runnerup.train.runs.experiments import new_experiment
from runnerup.train.runs.manifest import read_manifest
from tests.faults.samples import GAME, SETTINGS
from tests.support import sample_states


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.mark.parametrize("name", ["why-first", "WHY_FIRST", "Why First?"])
def test_a_games_name(name, run):
    makers = [runnerup.env, runnerup.parallel_env, make_vec_env]
    assert [make(name, stages=1).game for make in makers] == [GAME] * 3
    manifest = json.loads((run / "run.json").read_text())
    Path("run.json").write_text(
        json.dumps(manifest | {"game": name}, indent=1), "utf-8-sig", newline="\r\n"
    )
    assert read_manifest(Path()).settings() == read_manifest(run).settings()


def test_a_run_that_is_typed_loosely_is_the_same_run(run, home):
    (home / "réglages.toml").write_bytes(
        'steps = 1e2\r\nopponents = ["Self", "PAST", "Random"]\r\nhidden_layers = [4e0]\r\n'
        'recipe = "Brisk"\r\npolicy = "Figures"\r\ndevice = "CPU"\r\n'.encode("utf-8-sig")
    )
    rest = {key: SETTINGS[key] for key in SETTINGS.keys() - {"steps", "opponents", "hidden_layers"}}
    flags = [f"--set={key}=0_{value}" for key, value in rest.items()]
    places = ["--config=~/réglages.toml", "--out=~/première course"]
    main(["train", "Why First?", "--option", "stages=1e0", *flags, *places])
    assert (home / "première course" / "run.json").read_text() == (run / "run.json").read_text()
    assert not Path("~").exists()


def test_a_tilde_is_the_home_folder_in_python(run, benchmark_folder, home):
    shutil.copytree(run, home / "run")
    shutil.copy(benchmark_folder / "results.json", home)
    (home / "mine.toml").write_text("seed = 7")
    assert new_experiment(GAME, "~/mine.toml", {}).settings.seed == 7
    assert resume_training("~/run") == home / "run"
    assert make_agent("~/run", GAME).network.arrays()
    assert load_results("~") == load_results(benchmark_folder)
    runnerup.Record(GAME, 3).save("~/game.json")
    assert runnerup.load_record(home / "game.json").seed == 3


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1_000", 1000),
        ("1E6", 10**6),
        ("2.5e3", 2500.0),
        (".5", 0.5),
        ("+1,-2", [1, -2]),
        ("True", True),
        (str(2**64 - 1), 2**64 - 1),
    ],
)
def test_a_typed_value(typed, value):
    assert repr(values_from("--set", [f"it={typed}"])["it"]) == repr(value)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [("Grand Final", "grand_final"), ("RANDOM", "random"), ("..ssff..aaO\n", "..SSFF..AAO")],
)
def test_a_track(typed, plain):
    assert make_game("pod_racing", track=typed) == make_game("pod_racing", track=plain)


@pytest.mark.parametrize("name", runnerup.games())
def test_a_positions_words_in_the_other_case(name):
    def swapped(value):
        if isinstance(value, list):
            return [swapped(entry) for entry in value]
        return value.swapcase() if isinstance(value, str) else value

    game = make_game(name)
    for position in (state.position() for state in sample_states(game, 4)):
        typed = {key: swapped(value) for key, value in position.items()}
        assert game.state_from(typed).position() == position


def results_file(text):
    Path("results.json").write_text(text)
    load_results("results.json")


def settings_file(text):
    Path("mine.toml").write_text(text)
    train_agent("why_first", "run", config="mine.toml")


@pytest.mark.parametrize(
    ("call", "meant"),
    [
        (lambda: make_game("why_first", Num_Players=3), "num_players"),
        (lambda: make_game("pod_racing", track="deep_spaec"), "deep_space"),
        (lambda: runnerup.env("why_first", max_cycle=3), "max_cycles"),
        (lambda: runnerup.parallel_env("why_first", rendermode="ansi"), "render_mode"),
        (lambda: runnerup.env("why_first", illegal="rase"), "raise"),
        (lambda: runnerup.env("why_first").action_space("player0"), "player_0"),
        (lambda: gymnasium.make("runnerup/why_first-v0", opponent="random"), "opponents"),
        (
            lambda: gymnasium.make_vec("runnerup/why_first-v0", autoreset_mode="same_step"),
            "SameStep",
        ),
        (lambda: make_vec_env("why_first", num_envs=2), "n_envs"),
        (lambda: make_agent("heurstic", GAME), "heuristic"),
        (lambda: train_agent("why_first", "run", opponents="leage"), "league"),
        (lambda: train_agent("why_first", "run", policy="falt"), "flat"),
        (lambda: settings_file("Learning-Rate = 0.1"), "learning_rate"),
        (lambda: GAME.state_from(GAME.new_state(0).position() | {"playd": []}), "played"),
        (lambda: make_game("pod_racing").new_state(0).action_from_name(0, "bid3"), "bid 3"),
    ],
)
def test_a_misspelling_gets_a_suggestion(call, meant):
    with pytest.raises(ValueError, match=f"did you mean '{meant}'"):
        call()


def test_a_misspelt_flag_gets_a_suggestion(capsys):
    with pytest.raises(SystemExit):
        main(["train", "why_first", "--oponents", "self"])
    assert "--opponents" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: settings_file("gamma = 2"), "mine.toml can't be read as settings: gamma must"),
        (lambda: results_file("// Mine"), r"the JSON is damaged \(.* line 1"),
        (lambda: values_from("--set", ["steps=1,000,000"]), "use _ for thousands"),
        (lambda: make_agent("~nobody_at_all/run", GAME), "unknown agent"),
        (lambda: make_agent("runs/folder", GAME), "'runs/folder': no such folder"),
        (lambda: train_agent("why_first", "run", teacher="self", teacher_steps=1), "agent 'self'"),
        (lambda: train_agent("why_first", "run", opponents=[""]), "an agent's name"),
        (lambda: train_agent("why_first", "run", options=["stages"]), "options must be a mapping"),
        (lambda: train_agent("why_first", None), "out must be a path"),
        (lambda: settings_for(GAME, {"steps": "1e6"}), "steps must be an integer"),
    ],
)
def test_a_mistake_is_named_before_there_is_a_folder(call, message):
    with pytest.raises(ValueError, match=message):
        call()
    assert not Path("run").exists()
