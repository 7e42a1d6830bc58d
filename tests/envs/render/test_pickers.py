import numpy as np
import pytest

import runnerup
from runnerup.envs.render.pickers import picker_of
from runnerup.envs.render.scene import scene_of
from tests.seeing import random_record
from tests.support import play


def picker_for(state, seat=0):
    return picker_of(scene_of(state, seat))


def named(picker, typed):
    return picker.names[picker.answer(typed)]


@pytest.fixture
def menu():
    hands = [[-3, 1, 1, 2, 4]] * 2
    position = {"stage": 1, "figures": [0] * 3, "totals": [0] * 3, "hands": hands}
    game = runnerup.make_game("why_first", num_players=2)
    return picker_for(game.state_from(position | {"leo_cards": [1, 2, 3, 3]}), seat=1)


@pytest.mark.parametrize(
    ("typed", "move"),
    [("+2on0", "+2 on 0"), ("2 On LEO", "+2 on leo"), ("- 3 on me", "-3 on 1"), ("2", "-3 on 0")],
)
def test_a_menu_takes_short_forms_and_numbers(menu, typed, move):
    assert named(menu, typed) == move


@pytest.mark.parametrize("typed", ["", "+3 on 0", "0", "13", "1 2", "²"])
def test_a_menu_plays_nothing_that_was_not_meant(menu, typed):
    with pytest.raises(ValueError, match=r"Type (help|a move)|Did you mean '-3 on 0'"):
        menu.answer(typed)


def test_the_arrows_go_through_a_menus_rows_and_round(menu):
    assert [menu.answer(key) for key in ("down", "up", "right", "right")] == [None] * 4
    assert named(menu, "") == "+4 on leo"
    assert ">[12] +4 on leo" in menu.lines()[-1].plain


def test_a_number_is_that_bid_or_spot():
    state = runnerup.make_game("pod_racing", garnets=[50] * 4).new_state(0)
    assert [named(picker_for(state), typed) for typed in ("0", "32")] == ["bid 0", "bid 32"]
    with pytest.raises(ValueError, match="not one of your moves"):
        picker_for(state).answer("bid 3 2")
    for move in ("bid 0", "bid 0", "spot 1"):
        play(state, [move] * 4)
    assert [named(picker_for(state), typed) for typed in ("7", "rest")] == ["spot 7", "spot rest"]


@pytest.fixture
def placer():
    grid = ["........."] * 4 + ["....#...."] + ["........."] * 4
    position = {"phase": "place", "grids": [grid], "revealed": ["###/#..", "##/##"], "deck": []}
    position |= {"own_cards": [None], "out": [False], "ones": [False], "past_empty": []}
    return picker_for(runnerup.make_game("second_chance", num_players=1).state_from(position))


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("", "a1 b1 c1 a2"),
        ("turn place", "a1 b1 b2 b3"),
        ("flip place", "a1 b1 c1 c2"),
        ("turn, flip, place", "a1 b1 a2 a3"),
        ("Right 2 down place", "c2 d2 e2 c3"),
        ("at i9 left 9 place", "a8 b8 c8 a9"),
        ("pick 2 turn flip at b2 place", "b2 c2 b3 c3"),
        ("at d4 next place", "f4 g4 h4 f5"),
        ("B2,a1 b1a2", "a1 b1 a2 b2"),
    ],
)
def test_a_tile_is_picked_turned_flipped_and_moved(placer, typed, move):
    assert named(placer, typed) == move


def test_the_preview_shows_an_overlap_which_can_not_be_placed(placer):
    assert placer.answer("at d5") is None
    assert placer.lines()[5].plain.startswith("5 . . . []><[]. . .")
    with pytest.raises(ValueError, match="overlaps"):
        placer.answer("")
    with pytest.raises(ValueError, match="No card can be drawn"):
        placer.answer("d5 e5 f5 d6")


def test_flip_mirrors_whichever_way_the_tile_lies(placer):
    def preview():
        cells = np.array([list(line.plain[2:8:2]) for line in placer.lines()[1:4]]) == "["
        return cells[:, cells.any(axis=0)]

    for words in ["turn"] * 4 + ["flip"] + ["turn"] * 4:
        placer.answer(words)
        before = preview()
        placer.answer("flip")
        assert np.array_equal(preview(), before[:, ::-1])
        placer.answer("flip")


def test_next_visits_every_fit():
    state = random_record(runnerup.make_game("second_chance")).state(9)
    seat = state.to_act[0]
    placer, legal = picker_for(state, seat), state.legal_actions(seat)
    assert sorted(placer.answer("next place") for _ in legal) == legal
