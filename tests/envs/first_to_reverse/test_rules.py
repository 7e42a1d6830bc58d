import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runnerup import make_game
from tests.support import assert_frequencies, play, walk

START = make_game("first_to_reverse").new_state(0).position()


def state_at(options=None, seed=0, **changes):
    return make_game("first_to_reverse", **options or {}).state_from(START | changes, seed)


@given(st.lists(st.integers(1, 30), min_size=4, max_size=4), st.booleans(), st.integers(0, 999))
def test_pawns_share_no_space_and_all_come_home(turnarounds, reroll, seed):
    for state in walk(make_game("first_to_reverse", turnarounds=turnarounds, reroll=reroll), seed):
        spaces = state.position()["spaces"]
        assert all(spaces.count(space) == 1 for space in spaces if space)
        assert all(0 <= space <= limit for space, limit in zip(spaces, turnarounds, strict=True))
    assert sorted(state.result()["places"]) == [1, 2, 3, 4]
    assert state.winners == state.position()["finished"][:1]


@pytest.mark.parametrize(("seat", "dice"), list(enumerate([(3, 0), (6, 0), (3, 6), (6, 6)])))
def test_each_seat_rolls_its_own_dice(seat, dice):
    sums = Counter(a + b for a in range(1, dice[0] + 1) for b in range(1, dice[1] + 1) or [0])
    rolls = Counter()
    for seed in range(1500):
        state = state_at({"reroll": True}, seed, to_move=seat, roll=2)
        play(state, ["reroll"])
        rolls[state.position()["roll"]] += 1
    assert_frequencies(rolls, {roll: count / sums.total() for roll, count in sums.items()})


def test_a_reroll_does_not_change_anyones_later_dice():
    def first_rolls(rerolls):
        state = make_game("first_to_reverse", reroll=True).new_state(3)
        for _ in range(12):
            yield state.position()["roll"]
            for move in ["reroll"] * rerolls + ["move"]:
                play(state, [move])

    assert list(first_rolls(0)) == list(first_rolls(1))


def test_a_pawn_still_on_0_finishes_with_its_next_move():
    state = state_at(spaces=[0, 5, 6, 7], returning=True, roll=1)
    play(state, ["move"])
    assert state.position()["finished"] == [0]


def test_a_pawn_may_come_back_to_its_own_space():
    state = state_at(spaces=[1, 17, 2, 3], to_move=1, roll=6)
    play(state, ["move"])
    assert (state.position()["spaces"][1], state.position()["returning"]) == (17, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"spaces": [3, 3, 0, 0]}, "two pawns on 3"),
        ({"spaces": [12, 0, 0, 0]}, "reaches that pawn's turnaround"),
        ({"roll": 4}, "seat 0's roll must be an integer from 1 to 3"),
        ({"rerolled": True}, "the option reroll is off"),
        ({"finished": [1]}, "must be on 0 and returning be true"),
        ({"finished": [1, 1], "returning": True}, "twice"),
        ({"finished": [0], "returning": True}, "that seat has finished"),
    ],
)
def test_an_impossible_position(change, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        state_at(**change)


@pytest.mark.parametrize(
    "options",
    [{"num_players": 3}, {"turnarounds": [1, 2, 3]}, {"turnarounds": [0] * 4}, {"reroll": "yes"}],
)
def test_a_bad_option(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        make_game("first_to_reverse", **options)
