import runpy

from runnerup import make_game
from tests.support import TESTS, walk

EXAMPLES = TESTS.parent / "examples"


def test_stock_sb3(capsys):
    runpy.run_path(EXAMPLES / "stock_sb3.py")["main"](steps=1)
    assert "win share against random: Estimate(mean=0." in capsys.readouterr().out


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
