"""That the right things are counted. How fast they are is for `runnerup speed` to say."""

import itertools

import runnerup
from runnerup.benchmarks.speed import peers, rates, workloads


def test_workloads_count_decisions():
    game = runnerup.make_game("why_first", num_players=3)
    assert next(workloads.batch_play(game, 10).play) == 30
    assert next(workloads.batch_play(runnerup.make_game("first_to_reverse"), 10).play) == 10
    aec = workloads.aec_play(runnerup.env("why_first"))
    assert list(itertools.islice(aec.play, 2)) == [100, 100]
    assert 1 <= next(peers.pettingzoo_leduc().play) <= 10
    assert 200 <= next(peers.openspiel("leduc_poker").play) <= 800
    # Goofspiel plays each player's thirteenth card by itself.
    assert next(peers.openspiel("goofspiel").play) == 100 * 2 * 12


def test_a_peer_is_credited_with_its_fastest_way_and_a_missing_one_is_reported(monkeypatch):
    def not_installed():
        raise ModuleNotFoundError("pyspiel")

    def steady(decisions):
        return workloads.Workload(itertools.repeat(decisions), observation_bytes=2**18)

    ways = {"slow": steady(2), "fast": steady(8)}
    monkeypatch.setattr(rates, "PEERS", {peers.PGX: lambda: ways, peers.OPENSPIEL: not_installed})
    monkeypatch.setattr(rates, "_rate", lambda play, seconds: next(play))
    speeds, missing = rates.measure_speeds([runnerup.make_game("why_first")], 1, lambda _: None)
    assert missing == [peers.OPENSPIEL]
    assert [row.times_peers for row in speeds] == [{peers.PGX: 512}, {peers.PGX: 5120}, {}, {}]
    assert (speeds[-1].name, speeds[-1].share_of_limit) == ("fast", 8)
