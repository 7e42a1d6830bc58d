import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest

import runnerup
from runnerup.agents import AgentError
from runnerup.benchmarks import run_benchmark
from runnerup.benchmarks.schema.scores import chance_in
from runnerup.envs.kernels.streams import Purpose, derive_seeds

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
    assert [seat for seat, _ in first.openings[:4]] == [0, 1, 2, 3]  # Its duels come after.
    np.testing.assert_equal(dict(first.openings[:4]), dict(second.openings[:4]))
    assert [agent.seats for agent in results.agents] == [1, 1, 2]
    assert sum(agent.seats * agent.win_share.mean for agent in results.agents) == pytest.approx(1)


def test_wins_are_credited_to_the_agent_that_made_them():
    class Highest:
        def act(self, view):
            return view.masks.shape[1] - 1 - view.masks[:, ::-1].argmax(axis=1)

    wins = np.zeros(4)
    for seed in derive_seeds(3, Purpose.EVALUATION, 30):
        for seat in range(4):
            state = GAME.new_state(seed)
            while not state.done:
                state.step({s: state.legal_actions(s)[-(s == seat)] for s in range(4)})
            wins[seat] += state.returns[seat]
    result = run_benchmark(GAME, [Highest(), Lowest()], deals=30, seed=3).agents[0]
    assert result.win_share.mean == result.mean_return == pytest.approx(wins.sum() / 120)
    assert [seat.win_share.mean for seat in result.by_seat] == pytest.approx(wins / 30)


def test_results_are_seeded_and_saved(tmp_path):
    results = run_benchmark(GAME, ["random"], deals=1100, seed=1, out=tmp_path, report=False)
    assert results == run_benchmark(GAME, ["random"], deals=1100, seed=1)
    assert results.agents != run_benchmark(GAME, ["random"], deals=1100, seed=2).agents
    saved = json.loads((tmp_path / "results.json").read_text())
    assert (saved["format_version"], saved["options"], saved["seed"]) == (3, GAME.options, 1)
    assert saved["command"] == (
        "runnerup benchmark why_first-v0 --agents random random --deals 1100 --seed 1 "
        "--option stages=1"
    )
    assert saved["versions"]["runnerup"] == runnerup.__version__
    assert saved["agents"][0]["win_share"]["low"] == results.agents[0].win_share.low


def test_an_illegal_move_is_named_with_its_game_seed_and_step():
    class Idler:
        def act(self, view):
            late = ~view.first & (np.arange(len(view)) == 1)
            return np.where(late, GAME.wait_action, view.masks.argmax(axis=1))

    seed = derive_seeds(0, Purpose.EVALUATION, 2)[1]
    where = rf"why_first with Idler, random.*step 2.*seed {seed}.*illegal for seat 0"
    with pytest.raises(AgentError, match=where):
        run_benchmark(GAME, [Idler()], deals=2)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda view: 1 / 0, r"raised ZeroDivisionError at .*test_duplicate.py:\d+"),
        (lambda view: sys.exit(), "raised SystemExit"),
        (lambda view: None, r"must have shape \(1,\)"),
        (lambda view: [0.5], "must be integers"),
    ],
)
def test_any_other_failure_is_named_too(answer, cause):
    seed = derive_seeds(0, Purpose.EVALUATION, 1)[0]
    with pytest.raises(AgentError, match=rf"why_first.*step 1, seed {seed}: seat 0.*{cause}"):
        run_benchmark(GAME, [SimpleNamespace(act=answer)], deals=1)


def test_differences_are_paired():
    """Twins play every deal alike, so the deals' luck drops out of their difference."""
    results = run_benchmark(GAME, [Lowest(), Lowest(), "random"], deals=200, cross_play=True)
    twins = next(each for each in results.cross_play.differences if each.against == "Lowest")
    assert (twins.first, twins.second, twins.better) == ("Lowest", "Lowest (2)", None)
    assert twins.win_share.mean == 0
    _, to_third, from_twin = results.differences
    assert (to_third.first, to_third.second) == ("Lowest", "random")
    assert to_third.win_share == from_twin.win_share


def test_a_clearly_better_agent_is_named():
    (difference,) = run_benchmark(GAME, ["random", "heuristic"], deals=200).differences
    assert difference.better == "heuristic"
    assert difference.win_share.high < 0


def test_time_goes_to_the_agent_that_took_it(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    fake = SimpleNamespace(perf_counter=lambda: clock.now, process_time=lambda: clock.now / 2)
    monkeypatch.setattr("runnerup.agents.clocks.time", fake)

    class Slow(Lowest):
        def act(self, view):
            clock.now += len(view) * (3 if clock.now else 1000)  # The first call compiles.
            return super().act(view)

    slow, rest = run_benchmark(GAME, [Slow(), "random"], deals=100).timing
    assert (slow.decisions, rest.decisions) == (100 * 4 * 5, 100 * 4 * 5 * 3)
    assert (slow.seconds_per_decision, slow.processor_seconds_per_decision) == (3, 1.5)
    assert rest.seconds_per_decision == 0


def test_cross_play_seats_one_against_the_rest_and_takes_more_agents_than_seats():
    game = runnerup.make_game("why_first", num_players=2, stages=1)
    results = run_benchmark(game, ["random", "heuristic", Lowest()], deals=64, cross_play=True)
    assert results.agents == []
    alone = run_benchmark(game, ["heuristic", "random"], deals=64).agents[0]
    assert results.cross_play.table["heuristic"]["random"] == alone
    assert next(iter(results.cross_play.ratings.elo)) == "heuristic"


def test_solo_agents_are_compared_by_return():
    game = runnerup.make_game("second_chance", num_players=1)
    cross_play = run_benchmark(game, ["random", "heuristic"], deals=40, cross_play=True).cross_play
    assert cross_play.ratings is None
    assert [each.better for each in cross_play.differences] == ["heuristic"]


def test_records_are_the_games_that_were_played(tmp_path):
    results = run_benchmark(GAME, ["heuristic"], deals=33, record=131, out=tmp_path, report=False)
    records = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("records/*"))]
    assert len(records) == 131
    assert [record["seed"] for record in records[::4]] == derive_seeds(
        0, Purpose.EVALUATION, 33
    ).tolist()
    in_seat_0 = [record for record in records if record["players"][0] == "heuristic"]
    mean = np.mean([record["result"]["returns"][0] for record in in_seat_0])
    assert mean == pytest.approx(results.agents[0].by_seat[0].mean_return)


def test_an_object_in_several_seats_is_copied_so_that_no_memory_holds_two_hands():
    class Remembering:
        def act(self, view):
            if view.first.all():
                self.seat = view.seat
            assert self.seat == view.seat
            return view.masks.argmax(axis=1)

    assert run_benchmark(GAME, ["random", Remembering()], deals=2).agents[1].seats == 3


def test_chance_allows_for_a_dummy_that_can_win():
    game = runnerup.make_game("why_first", num_players=2)
    share = run_benchmark(game, ["random"], deals=1000).agents[0].win_share
    assert share.low < chance_in(game) < share.high
