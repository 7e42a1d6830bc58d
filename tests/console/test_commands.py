"""`play`, `replay` and `watch`, with their input piped in or typed key by key."""

import json
import re
import shutil
from pathlib import Path

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

import runnerup
from runnerup.agents.naming.versions import VERSIONS
from runnerup.agents.shipped import SHIPPED
from runnerup.cli import main
from runnerup.console.screen import Screen
from tests.seeing import first_steps, random_record, type_in

UP, DOWN, RIGHT, LEFT, END = (f"\x1b[{letter}" for letter in "ABCDF")

NEWEST = VERSIONS[-1]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.fixture
def run(monkeypatch, capsys):
    def run(command, *typed):
        type_in(monkeypatch, *typed)
        main(command.split())
        return capsys.readouterr().out

    return run


@pytest.fixture
def run_with_keys(monkeypatch, capsys):
    make = Screen.__init__

    def with_a_keyboard(screen):
        make(screen)
        screen.takes_keys = True

    def run(command, keys):
        monkeypatch.setattr(Screen, "__init__", with_a_keyboard)
        with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
            keyboard.send_text(keys)
            keyboard.close()
            main(command.split())
        return capsys.readouterr().out

    return run


def own_moves(path, seat=0):
    return [moves[seat] for moves in runnerup.load_record(path).moves if seat in moves]


@pytest.mark.parametrize("name", runnerup.games())
def test_a_whole_game_is_played_on_hints_and_replayed(name, run):
    played = run(f"play {name} --opponents ppo --seat 1 --seed 2", *["HINT heuristic", ""] * 99)
    (path,) = Path("records").iterdir()
    record = runnerup.load_record(path)
    assert record.done
    assert record.players == ["ppo", "you", "ppo", "ppo"]
    assert own_moves(path, seat=1) == re.findall("suggests '(.*)'", played)
    assert played.endswith(f"runnerup replay {path}\n")

    replayed = run(f"replay {path} --seat 1")
    assert replayed.count("seen by you (1)") == record.num_steps + 1
    assert runnerup.render_text(record, seat=1) in replayed


def test_a_hint_shows_the_likeliest_moves_with_what_search_found(run):
    printed = run("play why_first --seed 3 --save game.json", "hint", "hint ppo", "quit")
    state = runnerup.load_record("game.json").state()
    search = runnerup.make_agent("search@selfplay", state.game, seed=0)
    found = search.analyse(state.view(0))
    best = found.improved[0].argmax()
    name, chance, value = (
        state.action_name(0, best),
        found.improved[0, best],
        found.action_values[0, best],
    )
    assert f"{name} {chance:4.0%}   return {value:.3f}" in printed
    assert f"expects a return of {search.policy.values(state.view(0))[0]:.3f}" in printed
    assert f"search@{NEWEST} suggests '{name}'" in printed
    assert re.search(r"\d%\nppo suggests", printed)
    assert "\nsearch suggests" in run("play why_first --option stages=1", "hint", "quit")


def test_a_viewer_has_what_each_player_thought_as_it_played(run):
    run("watch why_first --agents search-16@selfplay search selfplay --seed 1 --html game.html")
    seats = json.loads(re.search("const seats = (.*);", Path("game.html").read_text())[1])
    assert [each["name"] for each in seats] == [f"search-16@{NEWEST}", "search", NEWEST, NEWEST]
    for each in seats:
        choices = [step for step in each["steps"] if step["moves"]]
        assert len(choices) >= 18
        assert all(step["moves"][0]["name"] == step["played"] for step in choices)
        assert (choices[0]["moves"][0]["value"] is None) == (each["name"] == NEWEST)
        assert (choices[0]["value"] is None) == (each["name"] == "search")
    assert sum(each["steps"][-1]["value"] for each in seats) == pytest.approx(1)


def test_quitting_and_going_on_gives_the_game_that_never_stopped(run):
    start, moves = "play why_first --opponents random search --option stages=1 --seed 1", ["1"] * 5
    run(f"{start} --save whole.json", *moves)
    left = run(f"{start} --save parts.json", *moves[:2], "hint", " Quit", *moves)
    assert left.endswith("runnerup play --resume parts.json\n")
    assert len(own_moves("parts.json")) == 2
    run("play --resume parts.json", *moves)
    assert Path("parts.json").read_text() == Path("whole.json").read_text()


def test_a_record_keeps_labels_and_a_game_goes_on_with_the_same_agents(run):
    Path("heuristic").mkdir()
    shutil.copy(SHIPPED / "why_first-4p.npz", "heuristic/agent.npz")
    run("watch why_first --agents A=./heuristic builtin@heuristic --delay 0 --save seen.json")
    assert runnerup.load_record("seen.json").players == ["A", *["heuristic"] * 3]
    for number, opponents in enumerate(["", "--opponents ppo=./heuristic"]):
        start = f"play why_first --seed 1 {opponents}"
        run(f"{start} --save whole-{number}.json", *["1"] * 3, "quit")
        run(f"{start} --save parts-{number}.json", "1", "quit")
        run(f"play --resume parts-{number}.json", "1", "1", "quit")
        assert Path(f"parts-{number}.json").read_text() == Path(f"whole-{number}.json").read_text()


def test_mistakes_are_explained_and_cost_nothing(run):
    typed = ["bid 11", "", "hint nobody", "hint exact", "help", "  BID3 "]
    printed = run("play pod_racing --save game.json", *typed)
    for answer in ["'bid 11' is not one of your", "Type a move", "unknown agent", "show the game"]:
        assert answer in printed
    assert printed.count("No hint") == 2
    assert own_moves("game.json") == ["bid 3"]


def test_the_solo_game_needs_no_opponents(run):
    run("play second_chance --option num_players=1 --opponents ppo --save game.json", "place")
    assert len(own_moves("game.json")) == 1


def test_taking_over_a_seat_leaves_the_record_as_it_is(run):
    first_steps(random_record(runnerup.make_game("why_first")), 3).save("theirs.json")
    before = Path("theirs.json").read_text()
    run("play why_first --resume theirs.json --seat 2 --opponents random", "1")
    (ours,) = Path("records").iterdir()
    assert runnerup.load_record(ours).num_steps == 4
    assert Path("theirs.json").read_text() == before


def test_keys_choose_from_a_menu(run_with_keys):
    run_with_keys("play pod_racing --save game.json", f"\r{DOWN}{RIGHT}{RIGHT}\rbid 9\rbid 1\r\x03")
    assert own_moves("game.json") == ["bid 2", "bid 1"]


def test_keys_place_a_tile_as_the_words_do(run, run_with_keys):
    start = "play second_chance --seed 3 --option num_players=1 --save"
    run(f"{start} words.json", "next", "", "pick turn flip", "down 9 right 2 left place")
    run_with_keys(f"{start} keys.json", f".\r\t /{DOWN * 9}{RIGHT * 2}{LEFT}\r")
    assert len(own_moves("keys.json")) == 2
    assert own_moves("keys.json") == own_moves("words.json")


def test_keys_step_through_a_record(run_with_keys):
    random_record(runnerup.make_game("why_first")).save("game.json")
    printed = run_with_keys("replay game.json", f"{LEFT}{RIGHT}\r{END}{RIGHT}{LEFT}26\r7\rq{RIGHT}")
    assert re.findall(r"Step (\d+) of 25", printed) == ["0", "0", "1", "2", "25", "25", "24", "7"]


def test_watch_shows_the_game_that_it_saves_and_a_seed_repeats_it(run):
    command = "watch why_first --agents search random --option num_players=3 --option stages=1"
    shown = run(f"{command} --save game.json")
    record = runnerup.load_record("game.json")
    assert record.players == ["search", "random", "random"]
    assert runnerup.render_text(record) in shown
    assert shown.endswith(run(f"{command} --seed {record.seed}"))
    assert run("replay game.json --check").startswith("5 steps, all within the rules: ")


def test_watch_writes_pictures_instead_of_text(run):
    printed = run("watch why_first --option stages=1 --gif game.gif --html game.html")
    assert "Step" not in printed
    assert Path("game.gif").read_bytes().startswith(b"GIF89a")
    assert Path("game.html").read_text().count('"picture":') == 6


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("play", "name a game"),
        ("play why_first --seat 4", "seat must be an integer from 0 to 3"),
        ("play why_first --opponents ppo ppo ppo ppo", "--opponents has 4 names for 3 seats"),
        ("play why_first --opponents pppo", "did you mean 'ppo'?"),
        ("play why_first --save over.json", "over.json already exists"),
        ("play --resume over.json", "is over"),
        ("play --resume begun.json --seed 1", "takes its seed and options from the record"),
        ("play pod_racing --resume begun.json", "is a game of why_first"),
        ("play --resume begun.json", "the record has 'planted:agent' in a seat"),
        ("play --resume search.json", "the record has 'search@planted:agent' in a seat"),
        ("replay missing.json", "missing.json"),
        ("replay over.json --adviser ppo", "give --html too"),
        ("replay over.json --adviser exact --html new.html", "for one stage only"),
        ("replay broken.json", "step 3: "),
        ("replay over.json --gif begun.json", "begun.json already exists"),
        ("watch why_first --gif a --html a", "a file of its own"),
        ("watch why_first --window", "--window needs a screen"),
        ("watch why_first --delay -1", "--delay must be a number from 0 to 60"),
        ("watch why_first --seat 9 --save new.json", "seat must be an integer from 0 to 3"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(command, cause, run, capsys):
    record = random_record(runnerup.make_game("why_first"))
    record.players = ["you", "random", "planted:agent", "random"]
    record.save("over.json")
    first_steps(record, 2).save("begun.json")
    Path("search.json").write_text(
        Path("begun.json").read_text().replace("planted", "search@planted")
    )
    broken = json.loads(Path("over.json").read_text())
    broken["moves"][2]["0"] = "+9 on 0"
    Path("broken.json").write_text(json.dumps(broken))
    Path("planted.py").write_text("open('imported', 'w')")
    files = {path: path.read_bytes() for path in Path().iterdir()}

    with pytest.raises(SystemExit, match="1"):
        run(command)
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == files
