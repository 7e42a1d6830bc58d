import json

import runnerup
from runnerup.benchmarks import load_results, run_benchmark


def test_it_can_be_benchmarked(game, tmp_path):
    results = run_benchmark(game, ["random"], deals=10, out=tmp_path, report=False)
    agent, traits = results.agents[0], game.traits
    assert agent.win_share.low <= agent.win_share.mean <= agent.win_share.high
    assert agent.win_share.low < agent.win_share.high
    assert traits.min_return <= agent.mean_return <= traits.max_return
    assert len(agent.by_seat) == game.num_players
    saved = json.loads((tmp_path / "results.json").read_text())
    assert runnerup.make_game(saved["game"], **saved["options"]) == game
    assert load_results(tmp_path) == results
