import hashlib
import shutil
from pathlib import Path

import numpy as np
import pytest

import runnerup
from runnerup.agents.match import play_match
from runnerup.agents.naming.catalogue import resolve
from runnerup.agents.naming.labels import join_label, split_label
from runnerup.agents.naming.spec import Kind
from runnerup.agents.shipped import SHIPPED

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


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Makes runs in the current folder, which all hold the weights of the built-in `ppo`."""

    def make(*runs):
        for run in runs:
            Path(run).mkdir(parents=True)
            shutil.copy(SHIPPED / "why_first-4p.npz", Path(run, "agent.npz"))

    monkeypatch.chdir(tmp_path)
    return make


@pytest.mark.parametrize("name", ["selfplay", "SelfPlay", "population@early"])
def test_a_name_that_a_run_has_too_is_refused_and_each_can_be_named(name, here):
    game = runnerup.make_game("why_first")
    here(name)
    with pytest.raises(ValueError, match=rf"write \./{name} for .* builtin@{name.lower()} for"):
        runnerup.make_agent(name, game)
    for run in (f"./{name}", Path(name)):
        assert runnerup.make_agent(run, game).network.policy == "flat"
        assert resolve(run).label == f"./{name}"
    assert runnerup.make_agent(f"builtin@{name}", game).network.policy != "flat"


def test_a_folder_or_file_that_holds_no_agent_hides_no_name(here):
    Path("search").mkdir()
    Path("random").write_text("notes")
    assert [resolve(name).kind for name in ("search", "random")] == [Kind.BUILT_IN] * 2
    shutil.copy(SHIPPED / "why_first-4p.npz", "ppo")
    with pytest.raises(ValueError, match="ambiguous"):
        resolve("ppo")


def test_resolving_a_name_runs_no_code_and_reads_its_file_then(here):
    assert resolve("no_such_module:Agent").runs_code
    here("run")
    spec, content = resolve("run"), Path("run/agent.npz").read_bytes()
    shutil.rmtree("run")
    assert (spec.digest, spec.runs_code) == (hashlib.sha256(content).hexdigest(), False)
    assert spec(runnerup.make_game("why_first")).network.policy == "flat"


@pytest.mark.parametrize("name", ["ppo", "mine:Agent", "runs/lr=0.1", "lr=0.1", "ppo=ppo"])
@pytest.mark.parametrize("label", ["A", "lr=0.1", "a=ppo", "1/2", "-1", '"', '"a"', "é b", "ppo"])
def test_any_label_comes_back_from_a_command(label, name, here):
    here("runs/lr=0.1", "lr=0.1", "ppo=ppo")
    word = join_label(label, name)
    assert split_label(word) == (label, name)
    assert not word.startswith("-")
    assert split_label(name) == (None, name)


def test_a_label_with_an_equals_sign_needs_no_quotes(here):
    here("runs/a")
    assert split_label("lr=0.1=runs/a") == ("lr=0.1", "runs/a")
