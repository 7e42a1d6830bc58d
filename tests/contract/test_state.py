import copy
import json
import pickle
import re

import numpy as np
import pytest

from tests.support import facts_of, future_of, once_a_game, sample_states, walk


def test_a_game_ends_and_its_rewards_add_up(game):
    for seed in range(5):
        state, earned = game.new_state(seed), np.zeros(game.num_players)
        for _ in range(10_000):
            assert state.winners == []
            earned += state.step({seat: state.legal_actions(seat)[-1] for seat in state.to_act})
            if state.done:
                break
        assert state.done
        assert state.to_act == []
        assert state.returns == pytest.approx(earned)
        result = json.loads(json.dumps(state.result()))
        assert (result["winners"], result["returns"]) == (state.winners, state.returns)
        assert len(state.scores) == game.num_players


def test_exactly_the_idle_seats_wait(game):
    for state in walk(game, 0):
        assert state.to_act == sorted(state.to_act)
        for seat in range(game.num_players):
            legal = state.legal_actions(seat)
            assert legal
            assert legal == sorted(set(legal))
            if seat in state.to_act:
                assert game.wait_action not in legal
            else:
                assert legal == [game.wait_action]


def test_every_unmasked_action_is_accepted_and_every_other_refused(game):
    for state in sample_states(game, 6):
        others = {seat: state.legal_actions(seat)[0] for seat in state.to_act}
        before = state.position()
        for seat in state.to_act[-1:]:
            legal = set(state.legal_actions(seat))
            for action in range(game.num_actions):
                if action in legal:
                    state.copy().step(others | {seat: action})
                else:
                    with pytest.raises(ValueError, match=f"action {action} .* seat {seat}"):
                        state.step(others | {seat: action})
        assert state.position() == before


@once_a_game
def test_a_moves_name_is_read_in_any_case_and_spacing(game):
    state = game.new_state(0)
    action = state.legal_actions(0)[-1]
    assert state.action_from_name(0, f" {state.action_name(0, action).upper()} ") == action


@pytest.mark.parametrize("bad", [-1, 10**30, 1.0, "0", None, True, [0]])
@once_a_game
def test_a_malformed_action_is_named_and_changes_nothing(game, bad):
    state = game.new_state(0)
    moves = {seat: state.legal_actions(seat)[0] for seat in state.to_act}
    with pytest.raises(ValueError, match=f"action must be .*not {re.escape(repr(bad))}"):
        state.step(moves | {state.to_act[-1]: bad})
    assert future_of(state) == future_of(game.new_state(0))


@once_a_game
def test_a_step_needs_the_right_seats_and_a_game_in_progress(game):
    first, *_, last = walk(game, 0)
    with pytest.raises(ValueError, match="seat 0 must act"):
        first.step({})
    with pytest.raises(ValueError, match=r"seat must be .*not 9"):
        first.step({9: 0})
    with pytest.raises(ValueError, match="over"):
        last.step({})


@pytest.mark.parametrize(
    "clone",
    [lambda s: s.copy(), copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))],
    ids=["method", "copy", "deepcopy", "pickle"],
)
@once_a_game
def test_a_copy_is_independent_and_has_the_same_future(game, clone):
    state = list(walk(game, 1))[:-1][:3][-1]
    before, twin = state.position(), clone(state)
    assert twin.game == game
    assert future_of(twin) == future_of(state)
    twin.step({seat: twin.legal_actions(seat)[0] for seat in twin.to_act})
    assert twin.position() != before
    assert state.position() == before


def test_a_bad_position_is_refused_by_name(game):
    for state in sample_states(game, 4):
        position = state.position()
        for key in position:
            for nonsense in ["nonsense", {"a": 1}, -1.5, [[[10**9]]]]:
                with pytest.raises(ValueError, match=key):
                    game.state_from(position | {key: nonsense})
    with pytest.raises(ValueError, match="colour"):
        game.state_from(position | {"colour": 1})
    with pytest.raises(ValueError, match="lacks the key"):
        game.state_from({})
    with pytest.raises(ValueError, match="position"):
        game.state_from([])


def test_a_layout_tiles_its_vector(game):
    state = game.new_state(0)
    for layout, vector in [
        (game.observation_layout, state.observe(0)),
        (game.state_layout, state.global_state()),
    ]:
        assert vector.dtype == np.float32
        entries = [entry for field in layout.values() for entry in range(field.start, field.stop)]
        assert entries == list(range(len(vector)))
        assert all(field.meaning for field in layout.values())
    assert game.observation_size == game.observation_layout.size


def test_each_field_lies_where_it_says(game):
    facts = facts_of(game.name)

    def check(layout, vector, expected):
        assert set(layout) == set(expected)
        for name, field in layout.items():
            np.testing.assert_allclose(field.read(vector), expected[name], 1e-6, err_msg=name)

    for state in sample_states(game, 40, games=3):
        position = state.position()
        check(game.state_layout, state.global_state(), facts.critic_sees(game, position))
        for seat in range(game.num_players):
            expected = facts.seat_sees(game, position, seat)
            check(game.observation_layout, state.observe(seat), expected)


@once_a_game
def test_an_observation_is_a_fresh_array(game):
    state = game.new_state(0)
    state.observe(0)[:] = 99
    assert not (state.observe(0) == 99).any()
