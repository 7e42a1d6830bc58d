import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runnerup import make_game
from tests.support import assert_frequencies, sample_states, walk

GAME = make_game("second_chance")
CARDS = st.sampled_from(GAME.options["deck"])


def filled(grid):
    return {f"{'abcdefghi'[c]}{r + 1}" for r in range(9) for c in range(9) if grid[r][c] == "#"}


@given(st.integers(2, 6), st.lists(CARDS, min_size=2, max_size=60), st.integers(0, 999))
def test_squares_and_cards_are_conserved(players, deck, seed):
    first, *later = walk(make_game("second_chance", num_players=players, deck=deck), seed)
    before = first.position()
    assert sorted(before["deck"]) == sorted(deck)
    assert len(set(before["own_cards"])) == players
    for state in later:
        after = state.position()
        assert after["deck"] == before["deck"][len(before["deck"]) - len(after["deck"]) :]
        for seat, move in enumerate(after["last_moves"]):
            old, drawn = filled(before["grids"][seat]), set((move or "").split())
            assert not old & drawn
            assert filled(after["grids"][seat]) == old | drawn
            assert state.scores[seat] == len(old | drawn) + after["ones"][seat]
        before = after


def test_the_printed_tiles():
    areas = Counter(card.count("#") for card in GAME.options["deck"])
    assert areas == {1: 3, 2: 3, 3: 4, 4: 5, 5: 9, 6: 8, 7: 8}
    assert [tile.count("#") for tile in GAME.options["starting_tiles"]] == [8] * 13


def test_an_action_is_a_slot_an_orientation_and_a_corner():
    game = make_game("second_chance", num_players=1, deck=["#", "###/#.."])
    position = game.new_state(0).position() | {"own_cards": [None], "deck": []}
    state = game.state_from(position | {"phase": "place", "revealed": ["#", "###/#.."]})
    names = [state.action_name(0, (8 + orientation) * 81 + 10) for orientation in (0, 1, 4)]
    assert names == ["b2 c2 d2 b3", "b2 c2 c3 c4", "b2 c2 d2 d3"]
    assert len(state.legal_actions(0)) == 81 + 8 * 7 * 8


def test_each_actions_squares_are_offered_as_an_array():
    states = sample_states(GAME, 8)
    covered = GAME.action_squares(GAME.batch_from(states).observations[:, 1])
    assert covered.shape == (8, GAME.num_actions, 81)
    for state, squares in zip(states, covered, strict=True):
        assert np.array_equal(GAME.action_squares(state.observe(1)), squares)
        for action in state.legal_actions(1):
            grid = np.where(squares[action], "#", ".").reshape(9, 9)
            assert (filled(grid) or {"wait"}) == set(state.action_name(1, action).split())


def test_the_deck_and_its_resamples_are_evenly_shuffled():
    def chances(cards):
        return {card: count / len(cards) for card, count in Counter(cards).items()}

    starts = [GAME.new_state(seed).position() for seed in range(1500)]
    assert_frequencies(Counter(p["deck"][0] for p in starts), chances(GAME.options["deck"]))
    tiles = Counter(p["own_cards"][3] for p in starts)
    assert_frequencies(tiles, chances(GAME.options["starting_tiles"]))

    state = list(walk(GAME, 0))[5]
    decks = [state.resample(2, seed).position()["deck"] for seed in range(1500)]
    for depth in (0, -1):
        assert_frequencies(Counter(d[depth] for d in decks), chances(state.position()["deck"]))


def test_each_solo_sheet_has_a_deal_of_its_own_whatever_was_played():
    game = make_game("second_chance", num_players=1)
    deals = [s.position()["deck"] for s in walk(game, 0) if s.position()["phase"] == "start"]
    assert len({str(deck) for deck in deals}) == 3
    state = game.new_state(0)
    while not state.position()["past_empty"]:
        state.step({0: state.legal_actions(0)[0]})
    assert state.position()["deck"] == deals[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"num_players": 0}, "num_players must be an integer from 1 to 6"),
        ({"sheets": 11}, "sheets must be"),
        ({"deck": ["#"]}, "deck must have 2 to 100 entries"),
        ({"deck": ["#", "######"]}, "deck[1] must be a shape"),
        ({"deck": ["#", "#/#/#/#/#/#"]}, "fits 5x5"),
        ({"deck": ["#", "#./.#"]}, "deck[1] must be one connected shape"),
        ({"deck": ["#", ".."]}, "connected"),
        ({"deck": ["#", "##/#"]}, "rows of different lengths"),
        ({"starting_tiles": ["#"] * 3}, "starting_tiles must have 4 to 100 entries"),
    ],
)
def test_a_bad_option(options, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        make_game("second_chance", **options)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"grids": [["........"] * 9] * 4}, "not nine of # and ."),
        ({"deck": ["#"] * 4}, "no such card is left in the deck"),
        ({"revealed": ["#####", "#"]}, "revealed has a '#####'"),
        ({"revealed": ["#"]}, "revealed must have 2 entries"),
        ({"own_cards": ["#", None, None, None]}, "own_cards[0] must be null"),
        ({"ones": [True] * 4}, "ones[0] is true"),
        ({"past_empty": [3]}, "past_empty must have 0 entries"),
    ],
)
def test_an_impossible_position(change, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        GAME.state_from(list(walk(GAME, 0))[1].position() | change)
