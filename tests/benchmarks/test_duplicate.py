import json

import numpy as np
import pytest

import runnerup
from runnerup.benchmarks import run_benchmark
from runnerup.benchmarks.intervals import mean_interval, share_interval
from runnerup.envs.core.streams import Purpose, derive_seeds

GAME = runnerup.make_game("why_first", stages=1)


class Lowest:
    def __init__(self):
        self.openings = []

    def act(self, view):
        if view.first.all():
            self.openings.append((view.seat, view.observations))
        return view.masks.argmax(axis=1)


def test_each_agent_plays_each_deal_from_each_seat():
    first, second = Lowest(), Lowest()
    results = run_benchmark(GAME, [first, second, "random"], deals=20)
    assert [seat for seat, _ in first.openings] == [0, 1, 2, 3]
    np.testing.assert_equal(dict(first.openings), dict(second.openings))
    assert [agent.seats for agent in results.agents] == [1, 1, 2]
    assert sum(agent.seats * agent.win_share.mean for agent in results.agents) == pytest.approx(1)


def test_wins_are_credited_to_the_agent_that_made_them():
    class Highest:
        def act(self, view):
            return view.masks.shape[1] - 1 - view.masks[:, ::-1].argmax(axis=1)

    wins = 0
    for seed in derive_seeds(3, Purpose.EVALUATION, 30):
        for seat in range(4):
            state = GAME.new_state(seed)
            while not state.done:
                state.step({s: state.legal_actions(s)[-(s == seat)] for s in range(4)})
            wins += state.returns[seat]
    result = run_benchmark(GAME, [Highest(), Lowest()], deals=30, seed=3).agents[0]
    assert result.win_share.mean == result.mean_return == pytest.approx(wins / 120)


def test_results_are_seeded_and_saved(tmp_path):
    results = run_benchmark(GAME, ["random"], deals=1100, seed=1, out=tmp_path)
    assert results == run_benchmark(GAME, ["random"], deals=1100, seed=1)
    assert results.agents != run_benchmark(GAME, ["random"], deals=1100, seed=2).agents
    saved = json.loads((tmp_path / "results.json").read_text())
    assert (saved["format_version"], saved["options"], saved["seed"]) == (1, GAME.options, 1)
    assert saved["agents"][0]["win_share"]["low"] == results.agents[0].win_share.low


def test_an_illegal_move_stops_the_benchmark():
    class Idler:
        def act(self, view):
            return np.full(len(view), GAME.wait_action)

    with pytest.raises(ValueError, match=r"Idler, random.*seed \d+.*illegal for seat 0"):
        run_benchmark(GAME, [Idler()], deals=2)


@pytest.mark.parametrize("interval", [share_interval, mean_interval])
def test_intervals_cover_the_truth_95_times_in_100(interval):
    samples = np.random.default_rng(0).binomial(4, 0.3, size=(2000, 100)) / 4
    covered = [estimate.low <= 0.3 <= estimate.high for estimate in map(interval, samples)]
    assert 0.93 <= np.mean(covered) <= 0.97


def test_a_sweep_gets_wilsons_interval():
    none, every = share_interval(np.zeros(100)), share_interval(np.ones(100))
    assert (none.low, none.high) == pytest.approx((0, 0.0370), abs=1e-4)
    assert (every.low, every.high) == pytest.approx((0.9630, 1), abs=1e-4)
