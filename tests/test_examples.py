import functools
import importlib
import re
import runpy

import pytest

from runnerup import games, make_game
from runnerup.benchmarks import run_benchmark
from runnerup.train import TrustedModel
from tests.support import EXAMPLES, walk

DEALS = 96


@pytest.fixture(autouse=True)
def _with_few_deals(monkeypatch):
    few = functools.partial(run_benchmark, deals=DEALS)
    monkeypatch.setattr("runnerup.benchmarks.run_benchmark", few)


def win_share_in(printed):
    return float(re.search(r"win share against random: Estimate\(mean=([\d.]+)", printed)[1])


def test_stock_sb3_benchmarks_a_model_that_is_still_about_at_chance(capsys):
    runpy.run_path(str(EXAMPLES / "stock_sb3.py"))["main"](steps=1)
    assert win_share_in(capsys.readouterr().out) == pytest.approx(0.25, abs=0.1)


def test_own_network_benchmarks_the_run_that_it_trains(capsys, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)
    importlib.import_module("own_network").main(1, tmp_path)
    agents = [TrustedModel(tmp_path), "random"]
    expected = run_benchmark(make_game("why_first"), agents, deals=DEALS).agents[0].win_share.mean
    assert win_share_in(capsys.readouterr().out) == pytest.approx(expected)


def test_own_agent(capsys):
    runpy.run_path(EXAMPLES / "own_agent.py", run_name="__main__")
    printed = re.findall(r"(\w+) Estimate\(mean=([\d.]+)", capsys.readouterr().out)
    example = runpy.run_path(EXAMPLES / "own_agent.py")
    line_up = [example["Grudge"], example["Sprinter"], "random"]
    expected = run_benchmark(make_game("why_first"), line_up, deals=DEALS).agents
    assert printed == [(agent.name, str(agent.win_share.mean)) for agent in expected]


def test_the_agent_with_memory_counts_a_whole_game_and_then_forgets_it():
    game = make_game("why_first")
    grudge = runpy.run_path(EXAMPLES / "own_agent.py")["Grudge"](game)
    for seed in range(2):
        harm = [0] * 4
        for state in list(walk(game, seed))[:-1]:
            grudge.act(state.view(0))
            for seat, move in enumerate([[], *state.position()["played"]][-1]):
                harm[seat] += int(move[1]) * (move[0] == "-" and move.endswith("on 0"))
        assert grudge.harm.tolist() == [harm]


@pytest.fixture
def native_ppo(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    example = importlib.import_module("native_ppo")
    monkeypatch.setattr(example, "GAMES", 8)
    monkeypatch.setattr("progress.DEALS", 4)
    return example


@pytest.mark.parametrize("name", games())
def test_native_ppo_changes_its_weights_with_legal_moves_only(native_ppo, name, capsys):
    native_ppo.main(1, name)
    assert float(re.search(r"weights moved by (.*)", capsys.readouterr().out)[1]) > 0


def test_native_ppo_credits_each_seat_with_its_own_game(native_ppo, monkeypatch):
    monkeypatch.setattr(native_ppo, "GAE_LAMBDA", 1.0)  # Then a target is the game's return.
    native_ppo.torch.manual_seed(0)
    game = make_game("why_first", stages=4)  # It ends after 20 of the 25 steps.
    batch = game.new_batch(8, seed=0)
    *_, targets = native_ppo.collect(native_ppo.Network(game), batch)
    for step_targets in targets.reshape(25, 8, 4)[:20].numpy():
        assert step_targets == pytest.approx(batch.final.returns, abs=1e-5)
