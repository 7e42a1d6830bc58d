"""Every agent plays legally and repeatably in every game, and none can peek."""

import numpy as np
import pytest

import runnerup
from runnerup.agents import SearchAgent
from runnerup.agents.match import play_match
from tests.support import facts_of, once_a_game, sample_states


def make(name, game, seed=0):
    if name != "search":
        return runnerup.make_agent(name, game, seed)
    agent = SearchAgent(game, rollouts=12)
    agent.reseed(seed)
    return agent


def assert_blind_to_secrets(name, game):
    states = sample_states(game, 12)
    for seat in (0, game.num_players - 1):
        others = [state.resample(seat, seed=1) for state in states]
        true, determinized = (game.batch_from(each).view(seat) for each in (states, others))
        assert np.array_equal(make(name, game).act(true), make(name, game).act(determinized))


@pytest.mark.parametrize("name", ["random", "heuristic", "search"])
def test_it_plays_whole_games_legally_and_repeats_them(game, name):
    def play():
        line_up = [name, *["random"] * (game.num_players - 2), name]
        agents = [make(line_up[seat], game, seat) for seat in range(game.num_players)]
        return play_match(game, agents, np.arange(2, dtype=np.uint64)).observations

    assert np.array_equal(play(), play())


@pytest.mark.parametrize("name", ["random", "heuristic", "search"])
def test_no_choice_changes_when_only_secrets_do(game, name):
    assert_blind_to_secrets(name, game)


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, options) for name in runnerup.games() for options in facts_of(name).PPO_FITS],
    ids=str,
)
@pytest.mark.parametrize("shipped", ["ppo", "selfplay"])
def test_shipped_weights_fit_these_options_and_cannot_peek(shipped, name, options):
    game = runnerup.make_game(name, **options)
    assert_blind_to_secrets(shipped, game)
    for view in (state.view(0) for state in sample_states(game, 5)):
        agent = make(shipped, game)
        assert view.masks[0, agent.act(view)[0]]
        assert agent.probabilities(view)[view.masks].sum() == pytest.approx(1)


@once_a_game
def test_search_over_a_policy_finds_the_same_whatever_the_secrets(game):
    # There the newest is so sure of most moves that no other is tried.
    policy = "selfplay-v0" if game.name == "first_to_reverse" else "selfplay"
    name, states = f"search-24@{policy}", sample_states(game, 10)
    for seat in (0, game.num_players - 1):
        others = [state.resample(seat, seed=1) for state in states]
        true, determinized = (game.batch_from(each).view(seat) for each in (states, others))
        values = make(name, game).analyse(true).action_values
        assert np.isfinite(values).any()
        assert np.array_equal(values, make(name, game).analyse(determinized).action_values, True)
        assert true.masks[np.arange(10), make(name, game).act(true)].all()
