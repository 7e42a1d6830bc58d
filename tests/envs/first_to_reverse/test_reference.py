"""The engine and the plain-Python reference must agree on every step of random games."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from runnerup import make_game
from tests.envs.first_to_reverse import reference
from tests.support import play

# On a short road pawns block each other, and bounce all the way home from a turnaround.
TURNAROUNDS = st.one_of(
    st.lists(st.integers(1, longest), min_size=4, max_size=4) for longest in (6, 15, 100)
)


def compare_game(game, seed):
    state, rng = game.new_state(seed), random.Random(seed)
    position = state.position()
    assert position["roll"] in reference.ROLLS[0]
    assert position["spaces"] == [0] * 4
    assert (position["to_move"], position["returning"], position["finished"]) == (0, False, [])

    while legal := reference.legal_moves(game.options, position):
        assert legal == {
            seat: [state.action_name(seat, action) for action in state.legal_actions(seat)]
            for seat in state.to_act
        }
        assert state.winners == []
        move = rng.choice(legal[position["to_move"]])
        rewards = play(state, [move])
        expected = reference.step(game.options, position, move, state.position()["roll"])
        position = state.position()
        assert {key: position[key] for key in expected} == expected
        assert state.scores == reference.scores(position)
        assert state.done == reference.is_over(position)
        assert list(rewards) == (reference.result(position)["returns"] if state.done else [0] * 4)

    assert state.result() == reference.result(position)
    assert state.winners == reference.result(position)["winners"]


@settings(max_examples=300)
@given(TURNAROUNDS, st.booleans(), st.integers(0, 2**64 - 1))
def test_whole_games_agree(turnarounds, reroll, seed):
    compare_game(make_game("first_to_reverse", turnarounds=turnarounds, reroll=reroll), seed)
