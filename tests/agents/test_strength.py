"""Each rung of the ladder is clearly above chance. docs/agents.md has the exact figures."""

import pytest

import runnerup
from runnerup.agents import SearchAgent, best_responses
from runnerup.benchmarks import run_benchmark
from tests.support import sample_states

FLOORS = {"why_first": 0.52, "pod_racing": 0.85, "second_chance": 0.98}


@pytest.mark.parametrize("agent", ["heuristic", "ppo"])
@pytest.mark.parametrize("name", FLOORS)
def test_against_random(name, agent):
    results = run_benchmark(runnerup.make_game(name), [agent], deals=300)
    assert results.agents[0].win_share.mean > FLOORS[name]


@pytest.mark.parametrize(("agent", "most_empty"), [("heuristic", 4.0), ("ppo", 3.7)])
def test_solo(agent, most_empty):
    results = run_benchmark(runnerup.make_game("second_chance", num_players=1), [agent], deals=500)
    assert -results.agents[0].mean_return / 3 < most_empty


@pytest.mark.soak
def test_ppo_is_nearly_optimal_on_reroll():
    game = runnerup.make_game("first_to_reverse", reroll=True)
    responses = best_responses(game, [runnerup.make_agent("ppo", game)] * 4)
    assert max(response.gain for response in responses) < 0.005


def test_search_fills_a_sheet_better_than_the_heuristic_that_it_rolls_out():
    game = runnerup.make_game("second_chance", num_players=1, sheets=1)
    searched, plain = (
        run_benchmark(game, [agent], deals=80).agents[0].mean_return
        for agent in (SearchAgent(game, rollouts=200), "heuristic")
    )
    assert searched > plain + 0.3


def test_search_agrees_with_the_solver_more_often_than_the_heuristic_does():
    game = runnerup.make_game("first_to_reverse", reroll=True, turnarounds=[6, 8, 9, 11])
    view = game.batch_from(sample_states(game, 1500, games=60)).view(1)
    best = runnerup.make_agent("exact", game).act(view)
    search, heuristic = (runnerup.make_agent(name, game, 0) for name in ("search", "heuristic"))
    assert (search.act(view) != best).sum() < (heuristic.act(view) != best).sum()


@pytest.mark.parametrize("track", ["S" * 100, "S" * 200, "." * 75])
def test_pod_racings_heuristic_beats_random_on_long_tracks(track):
    game = runnerup.make_game("pod_racing", track=track)
    assert run_benchmark(game, ["heuristic"], deals=32).agents[0].win_share.low > 0.5
