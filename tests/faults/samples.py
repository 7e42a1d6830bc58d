"""Small, sound inputs for these tests to spoil."""

import runnerup
from runnerup import benchmarks
from runnerup.benchmarks.schema import outcome
from runnerup.benchmarks.stats.over_seeds import interquartile_mean

GAME = runnerup.make_game("why_first", stages=1)
SETTINGS = {
    "steps": 100,
    "opponents": ["self", "past", "random"],
    "snapshot_every": 1,
    "hidden_layers": [4],
    "games_per_rollout": 8,
    "threads": 1,
    "evaluations": 2,
    "evaluation_deals": 1,
}


def results_of_every_kind(benchmark_folder):
    played = benchmarks.load_results(benchmark_folder)
    agent, curves = played.agents[0], played.curves
    share, average = agent.win_share, interquartile_mean([0.1, 0.2, 0.3])
    response = outcome.Response("search", 2, agent, share, [share] * 4, 0.1, None)
    runs = [outcome.RunResult(0, "runs/0", {"random": agent})]
    settings = [
        outcome.SettingResult(name, {}, runs, average, {"random": average}) for name in "ab"
    ]
    return {
        "benchmark": played,
        "suite": outcome.SuiteResults("standard", 1, 4, {"why_first": played}, ["one"]),
        "exploit": outcome.ExploitResults(GAME, "random", 0, 0.1, 0.0, [response], curves),
        "sweep": outcome.SweepResults(GAME, 2, 0, settings, curves),
    }
