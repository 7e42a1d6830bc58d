"""Agents that draw one of several networks for each game."""

import itertools

import numpy as np
import pytest

import runnerup
from runnerup.agents import AgentError, best_responses, nash_conv
from runnerup.agents.policies.weights_file import save_weights
from runnerup.base.archives import read_archive, write_archive
from runnerup.shims import to_openspiel, to_openspiel_policy
from runnerup.train import mixed_agent, train_agent
from tests.agents.small_policies import members

GAME = runnerup.make_game("why_first", preset="tiny2")


def test_it_keeps_to_one_member_for_a_game_and_draws_anew_for_the_next():
    agents, batch = members(), GAME.new_batch(2000, seed=0)
    mixture, drawn = mixed_agent(agents, [3, 1, 0]), []
    for _ in range(6):
        view = batch.view(0)
        chances = mixture.probabilities(view)
        matches = [(each.probabilities(view) == chances).all(axis=1) for each in agents[:2]]
        assert np.logical_or(*matches).all()
        assert (mixture.probabilities(view) == chances).all()
        drawn.append(matches[0])
        assert chances[np.arange(2000), mixture.act(view)].mean() > 0.4
        batch.step(batch.random_actions())
    assert (drawn[0] == drawn[1]).all()
    assert (drawn[3] == drawn[4]).all()
    assert drawn[0].mean() == pytest.approx(0.75, abs=0.04)
    assert (drawn[0] & drawn[3]).mean() == pytest.approx(0.75**2, abs=0.04)


@pytest.mark.parametrize("greedy", [False, True])
def test_the_solver_takes_it_exactly(greedy):
    agents, shares = members(greedy=greedy), [0.5, 0.3, 0.2]

    def value(*line_up):
        response = best_responses(GAME, line_up)[0]
        return response.win_chance - response.gain

    mixture = mixed_agent(agents, shares)
    pairs = itertools.product(zip(agents, shares, strict=True), repeat=2)
    assert value(mixture, "heuristic") == pytest.approx(
        np.dot(shares, [value(each, "heuristic") for each in agents])
    )
    assert value(mixture, mixture) == pytest.approx(
        sum(p * q * value(a, b) for (a, p), (b, q) in pairs)
    )


def test_in_openspiel_its_members_count_as_much_as_they_lead_to_a_state():
    pytest.importorskip("pyspiel")
    agents, shares = members(), np.array([0.5, 0.3, 0.2])
    policies = [to_openspiel_policy(GAME, each) for each in [mixed_agent(agents, shares), *agents]]
    state, reaches = to_openspiel(GAME).new_initial_state().child(5), np.ones(4)
    while not state.is_terminal():
        action = state.legal_actions()[-1]
        if state.current_player() == 1:
            reaches *= [each.action_probabilities(state)[action] for each in policies]
        state.apply_action(action)
    assert 0 < reaches[0] == pytest.approx(shares @ reaches[1:])


def test_a_solver_that_has_no_histories_refuses_it():
    game = runnerup.make_game("first_to_reverse", reroll=True, turnarounds=[4, 5, 6, 7])
    with pytest.raises(AgentError, match="is a mixture, which this game's solver can't take"):
        nash_conv(game, mixed_agent(members(game), [1, 1, 1]))


def test_its_file_gives_it_back_and_is_checked(tmp_path):
    mixture, path = mixed_agent(members(), [0.5, 0.3, 0.2]), tmp_path / "mixture.npz"
    save_weights(path, mixture, GAME, "a test")
    assert nash_conv(GAME, path) == nash_conv(GAME, mixture)
    with pytest.raises(ValueError, match="is a mixture of several"):
        train_agent(GAME, tmp_path / "run", init=path)
    header, arrays = read_archive(path, 2)
    for shares, message in [([0.5, 0.3, 0.3], "sum of"), ([0.5, 0.5], "member_2"), (3, "a list")]:
        write_archive(path, header | {"mixture": shares}, arrays)
        with pytest.raises(ValueError, match=message):
            runnerup.make_agent(path, GAME)


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1, 1], "must have 3 entries"), ([0, 0, 0], "number of a mixture's"), ([1, -1, 1], "from 0")],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(ValueError, match=message):
        mixed_agent(members(), weights)
