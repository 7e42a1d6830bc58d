import codecs
import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import runnerup
from runnerup.envs.catalogue import UnknownGameError
from tests.seeing import random_record


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    path, saved = tmp_path_factory.mktemp("records") / "game.json", {}
    for name in ("why_first", "pod_racing", "first_to_reverse"):
        random_record(runnerup.make_game(name)).save(path)
        saved[name] = path.read_text()
    return saved


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("mes parties d'été") / "partie n° 1.json"

    def load(content):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return runnerup.load_record(path)

    return load


def refusal(load, content):
    with pytest.raises(ValueError, match=r"partie n° 1\.json can't be read as a record") as caught:
        load(content)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    "as_saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" on ", "  ON ").replace("why_first", "Why First?"),
        lambda text: json.dumps(json.loads(text), indent=4, sort_keys=True),
    ],
)
def test_a_record_as_people_save_it_is_the_same_game(texts, load, as_saved):
    assert load(as_saved(texts["why_first"])).moves == load(texts["why_first"]).moves


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda saved: saved["moves"][6].update({"2": "+9 on 1"}), "step 7: '+9 on 1' is not a"),
        (lambda saved: saved["moves"][6].update({"2": 4}), "step 7: 4 is not a legal move"),
        (lambda saved: saved["moves"][6].pop("2"), "step 7: it has no move for seat 2"),
        (lambda saved: saved["moves"][6].update({"4": "wait"}), "step 7: unknown seat '4'"),
        (lambda saved: saved["moves"].insert(0, None), "step 1: it must map seats to moves"),
        (lambda saved: saved["moves"].append({}), "step 26: the game is already over"),
        (lambda saved: saved["moves"].pop(), "step 25 is missing"),
        (lambda saved: saved["result"].update(totals=[0] * 4), "step 25 ends the game with totals"),
        (lambda saved: saved.update(seed=1), "step 1: "),
        (lambda saved: saved.update(seed=None), "seed must be an integer"),
        (lambda saved: saved.update(mvoes=saved.pop("moves")), "did you mean 'moves'?"),
        (lambda saved: saved["options"].update(stage=2), "did you mean 'stages'?"),
        (lambda saved: saved.update(game="why_frist"), "did you mean 'why_first'?"),
        (lambda saved: saved.update(game_version=3), "why_first has no version 3"),
        (lambda saved: saved.update(format_version=2, more=1), "format version is 2"),
        (lambda saved: saved.update(players=None), "players must be a list"),
        (lambda saved: saved.update(players=[1, 2, 3, 4]), "players[0] must be a name"),
    ],
)
def test_damage_is_named(texts, load, damage, cause):
    saved = json.loads(texts["why_first"])
    damage(saved)
    assert cause in refusal(load, saved)


def test_a_file_that_is_cut_off_names_the_step(texts, load):
    lines = texts["why_first"].splitlines(keepends=True)
    first_step = lines.index('  "moves": [\n') + 1
    cut = "".join(lines[: first_step + 11]) + lines[first_step + 11][:20]
    assert "step 12: the JSON is damaged" in refusal(load, cut)
    assert "step" not in refusal(load, texts["why_first"][:-5]).partition("as a record")[2]


def test_a_wrong_seed_shows_even_where_every_move_is_legal(texts, load):
    saved = json.loads(texts["first_to_reverse"]) | {"seed": 1}
    assert refusal(load, saved).endswith("step 27: it has no move for seat 3, which must act")


def test_an_idle_seat_may_be_said_to_wait_but_not_to_move(texts, load):
    saved = json.loads(texts["first_to_reverse"])
    saved["moves"][0]["3"] = "wait"
    assert load(saved).moves[0] == {0: "move"}
    saved["moves"][0]["3"] = "move"
    assert "step 1: 'move' is not a legal move for seat 3" in refusal(load, saved)


def test_the_limits(texts, load):
    assert "size limit of 1 MB" in refusal(load, texts["why_first"] + " " * 2**20)
    assert "nesting limit" in refusal(load, "[" * 100_000)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=5,
)


@settings(max_examples=200)
@given(st.data())
def test_any_change_is_loaded_or_refused_with_a_cause_of_ours(texts, load, data):
    saved = json.loads(data.draw(st.sampled_from(list(texts.values()))))
    original, holder = copy.deepcopy(saved), saved
    while True:
        key = data.draw(
            st.sampled_from(list(holder) if type(holder) is dict else range(len(holder)))
        )
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.booleans())):
            break
        holder = holder[key]
    holder[key] = data.draw(JSON)
    try:
        outcome = load(saved).state().result()
    except ValueError as error:
        outcome = error
    if isinstance(outcome, ValueError):
        assert type(outcome.__cause__) in (ValueError, UnknownGameError)
        assert len(str(outcome).splitlines()) == 1
    else:
        assert outcome == original["result"]


def test_a_record_refuses_an_illegal_step_and_its_copies_are_its_own():
    record = runnerup.Record(runnerup.make_game("first_to_reverse"), seed=0)
    with pytest.raises(ValueError, match="illegal for seat 0"):
        record.step({0: 1})
    record.state().step({0: 0})
    record.copy().step({0: 0})
    assert (record.num_steps, record.state().to_act) == (0, [0])
