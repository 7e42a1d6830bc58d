"""That the right things are counted. How fast they are is for `runnerup speed` to say."""

import itertools

import runnerup
from runnerup.benchmarks import speed, workloads


def test_workloads_count_decisions():
    game = runnerup.make_game("why_first", num_players=3)
    assert next(workloads.batch_play(game, 10)) == 30
    assert next(workloads.batch_play(runnerup.make_game("first_to_reverse"), 10)) == 10
    assert list(itertools.islice(workloads.aec_play(runnerup.env("why_first")), 2)) == [100, 100]
    assert 1 <= next(workloads.pettingzoo_leduc()) <= 10
    assert 200 <= next(workloads.openspiel_leduc()) <= 800


def test_a_missing_peer_is_reported_and_gets_no_ratio(monkeypatch):
    def not_installed():
        raise ModuleNotFoundError("pyspiel")

    monkeypatch.setitem(speed._PEERS, speed.OPENSPIEL, not_installed)
    speeds, missing = speed.measure_speeds([runnerup.make_game("why_first")], 0.01, lambda _: None)
    assert missing == [speed.OPENSPIEL]
    assert [row.peer for row in speeds] == [None, None, speed.PETTINGZOO, None]
