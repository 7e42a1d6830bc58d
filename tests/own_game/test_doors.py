"""A game's display in each of its forms, and optional hooks whose names are misspelt."""

import sys
import types
from typing import Annotated

import pytest

import runnerup
from runnerup import kit
from runnerup.agents.notes import prepared

WORDS = """
HOW_TO_PLAY = "Bluff."
def board(scene): return ["a board  "]
def details(scene): return ["a detail"]
"""
PICTURE = """
def board(scene): return ["hidden by the first module's"]
def draw(canvas, body, scene): canvas.box(body, "#ff0000")
"""


@pytest.fixture
def module(monkeypatch):
    def named(name, source):
        monkeypatch.setitem(sys.modules, name, types.ModuleType(name))
        exec(source, vars(sys.modules[name]))
        return sys.modules[name]

    return named


def subclass(kuhn, **attributes):
    return type("Mine", (kuhn.Kuhn,), attributes)


@pytest.mark.parametrize("form", ["object", "module:name", "modules"])
def test_each_form_of_a_display_shows_the_same(kuhn, module, form):
    words, picture = module("words", WORDS), module("picture", PICTURE)
    words.DISPLAY = kit.Display(
        how_to_play="Bluff.", board=words.board, details=words.details, draw=picture.draw
    )
    forms = {"object": words.DISPLAY, "module:name": "words:DISPLAY"}
    game = subclass(kuhn, display=forms.get(form, ["words", "picture"]))()
    state = game.new_state(0)
    position = "Kuhn poker  player_0 to act\na board"
    assert runnerup.render_text(state) == position
    assert state.view(1).text(0) == f"You are player_1, in seat 1.\n{position}\na detail"
    assert game.rules_text().splitlines()[1] == "Bluff."
    assert kit.Scene([state], ["a", "b"], None).part("HOW_TO_PLAY") == "Bluff."
    pytest.importorskip("pygame")
    red, green, _ = runnerup.render_image(state)[300, 480]
    assert (red > 250, green) == (True, 0)


def test_a_wrong_display_is_refused(kuhn, module):
    with pytest.raises(TypeError, match="'darw'"):
        kit.Display(darw=print)
    with pytest.raises(ValueError, match="board must be a function, not"):
        kit.Display(board=["a line"])
    module("words", "DISPLAY = 3")
    for display, message in [
        ("words:DISPLAY", "kuhn's display is no Display: 3"),
        ("words:SHOWN", "can't import the display of kuhn 'words:SHOWN'"),
        (["words"], "defines none of status, outcome"),
    ]:
        with pytest.raises(ValueError, match=message):
            subclass(kuhn, display=display)().rules_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("def darw(canvas, body, scene): pass", "'darw'.* did you mean 'draw'"),
        ("def Draw(canvas, body, scene): pass", "'Draw'.* did you mean 'draw'"),
        ("def event(scene): pass", "'event'.* did you mean 'events'"),
        ("def stetus(scene): pass", "'stetus'.* did you mean 'status'"),
        ("how_to_play = HOW_TO_PLAY; del HOW_TO_PLAY", "did you mean 'HOW_TO_PLAY'"),
    ],
)
def test_a_misspelt_part_in_a_listed_module_is_named(kuhn, module, line, message):
    module("words", WORDS + line)
    with pytest.raises(ValueError, match=message):
        runnerup.render_text(subclass(kuhn, display=["words"])().new_state(0))


def test_a_listed_module_may_have_helpers_of_similar_names(kuhn, module):
    helpers = "redraw = draw_card = _draw = state = boards = lambda: 0"
    module("words", f"{WORDS}{helpers}\nDRAW, RULES = 0, 'text'\nimport os as rules")
    assert "Bluff." in subclass(kuhn, display=["words"])().rules_text()


@pytest.mark.parametrize(
    ("name", "value", "meant"),
    [
        ("move_nmae", lambda *_: "", "move_name"),
        ("score_of", lambda *_: [], "scores_of"),
        ("listDeals", lambda *_: [], "list_deals"),
        ("baseline", kit.Baselines(), "baselines"),
        ("dispaly", kit.Display(), "display"),
        ("verison", 1, "version"),
        ("rule", runnerup.make_game("why_first").rules, "rules"),
    ],
)
def test_a_misspelt_member_of_a_game_is_named(kuhn, name, value, meant):
    with pytest.raises(ValueError, match=f"Mine has '{name}'.* did you mean '{meant}'"):
        subclass(kuhn, **{name: value})


def test_a_game_may_have_members_of_similar_names(kuhn):
    def score_of(self, seat):
        return 7

    def scores_of(self, table, setup):
        return [self.score_of(seat) for seat in range(2)]

    parent = subclass(kuhn, move_names=["a"], roles=2, score_of=score_of, scores_of=scores_of)
    child = type("Child", (parent,), {"score_of": lambda self, seat: seat})
    assert [each().new_state(0).scores for each in (parent, child)] == [[7, 7], [0, 1]]


def test_a_misspelt_hook_of_a_solver_is_named(module):
    for solver in (
        module("solver", "def check_sise(game): pass"),
        type("Solver", (), {"check_sise": lambda self, game: None})(),
    ):
        with pytest.raises(ValueError, match=r"'check_sise'.* did you mean 'check_size'"):
            kit.Baselines(solver=solver)


def test_a_field_is_located_or_absent_but_never_misspelt(game):
    class Notes:
        card_at: Annotated[int, "i8"]
        chips_at: Annotated[int, "i8"]

    class Misspelt(Notes):
        move_at: Annotated[int, "i8"]

    assert prepared(Notes, kit.locate_fields, game).tolist() == [(2, -1)]
    with pytest.raises(ValueError, match=r"'move_at'.* did you mean 'moves_at'"):
        prepared(Misspelt, kit.locate_fields, game)
