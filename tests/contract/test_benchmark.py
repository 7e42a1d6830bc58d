import json

import runnerup
from runnerup.benchmarks import load_results, run_benchmark


def test_it_can_be_benchmarked(game, tmp_path):
    results = run_benchmark(game, ["random"], deals=10, out=tmp_path, report=False)
    share = results.agents[0].win_share
    assert 0 <= share.low <= share.mean <= share.high <= 1
    saved = json.loads((tmp_path / "results.json").read_text())
    assert runnerup.make_game(saved["game"], **saved["options"]) == game
    assert load_results(tmp_path) == results
