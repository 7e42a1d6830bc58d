import importlib
import re
import runpy

import pytest

from runnerup import games, make_game
from tests.support import EXAMPLES, walk


def test_stock_sb3(capsys):
    runpy.run_path(str(EXAMPLES / "stock_sb3.py"))["main"](steps=1)
    assert "win share against random: Estimate(mean=0." in capsys.readouterr().out


def test_own_network(capsys, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)
    importlib.import_module("own_network").main(1, tmp_path)
    assert "win share against random: Estimate(mean=0." in capsys.readouterr().out
    assert "kl_to_magnet" in (tmp_path / "progress.csv").read_text()


def test_own_loop_learns_in_under_100_lines(capsys, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    example = importlib.import_module("own_loop")
    monkeypatch.setattr(example, "GAME", make_game("why_first", stages=1))
    example.main(25)
    assert float(re.search(r"against random: .*low=([\d.]+)", capsys.readouterr().out)[1]) > 0.27
    assert len((EXAMPLES / "own_loop.py").read_text().splitlines()) < 100


def test_own_agent(capsys):
    runpy.run_path(EXAMPLES / "own_agent.py", run_name="__main__")
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert names == ["Grudge", "Sprinter", "random"]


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
