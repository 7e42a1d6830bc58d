import numpy as np
import pytest

import runnerup
from runnerup.agents.match import play_match

GAME = runnerup.make_game("why_first", stages=1)


class Diarist:
    def __init__(self, game):
        self.firsts = []

    def act(self, view):
        self.firsts.append(view.first.tolist())
        return view.masks.argmax(axis=1)


def test_random_is_seeded_and_legal():
    view = GAME.new_batch(200, seed=0).view(1)
    first, again, other = (runnerup.make_agent("random", GAME, s).act(view) for s in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert view.masks[np.arange(200), first].all()
    chances = runnerup.make_agent("random", GAME).probabilities(view)
    np.testing.assert_allclose(chances * view.masks.sum(axis=1, keepdims=True), view.masks)


def test_a_match_asks_a_users_agent_at_every_step():
    agents = [runnerup.make_agent(f"{__name__}:Diarist", GAME) for _ in range(4)]
    final = play_match(GAME, agents, np.array([4, 9], np.uint64))
    assert agents[2].firsts == [[True, True]] + [[False, False]] * 4
    assert final.returns.sum(axis=1) == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("randon", "unknown agent 'randon': did you mean 'random'"),
        ("no_such_module:Agent", "can't import the agent no_such_module:Agent"),
        ("math:nothing", "'math:nothing': its module has no such name"),
        ("math:pi", "is no agent"),
        ("builtins:str", "is no agent"),
        (".", "not a run's folder"),
    ],
)
def test_a_bad_name(name, message):
    with pytest.raises(ValueError, match=message):
        runnerup.make_agent(name, GAME)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nearly:Plain", r"give a class __init__\(self, game\)"),
        ("nearly.py:Plain", r"give a class __init__\(self, game\)"),
        ("nearly:plain", "did you mean 'Plain'"),
        ("nearly.py", "as module:name"),
        ("runs/frist", "no such folder or file"),
    ],
)
def test_a_near_miss_says_what_to_write(name, message, tmp_path, monkeypatch):
    (tmp_path / "nearly.py").write_text("class Plain:\n    def act(self, view): ...\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=message):
        runnerup.make_agent(name, runnerup.make_game("why_first"))
