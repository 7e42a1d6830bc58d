import json

import numpy as np
import pytest

import runnerup
from runnerup.agents import weights_file
from runnerup.agents.network import Layer, NetworkAgent

GAME = runnerup.make_game("why_first")


@pytest.fixture
def path(tmp_path):
    """A network that scores each action by its number."""
    layer = Layer(np.zeros((GAME.observation_size, 37), "f"), np.arange(37, dtype="f"))
    weights_file.save_weights(tmp_path / "agent.npz", NetworkAgent([layer]), GAME, "a test")
    return tmp_path / "agent.npz"


def rewrite(path, **changes):
    with np.load(path) as file:
        arrays = dict(file)
    np.savez(path, **arrays | changes)


def test_a_file_or_its_folder_is_an_agent(path):
    state = GAME.new_state(0)
    for name in (path, str(path.parent)):
        assert runnerup.make_agent(name, GAME).act(state.view(0)) == state.legal_actions(0)[-1]


def test_other_options_are_refused(path):
    with pytest.raises(ValueError, match="trained for stages=5, not stages=2"):
        runnerup.make_agent(path, runnerup.make_game("why_first", stages=2))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"header": json.dumps({"format_version": 99})}, "format version is 99"),
        ({"header": "{"}, "can't be read as weights"),
        ({"weights_0": np.zeros((3, 37))}, r"layer 0 has shape \(3, 37\)"),
        ({"biases_0": np.full(37, np.nan)}, "finite"),
        ({"biases_0": np.array([print] * 37, object)}, "pickle"),
    ],
)
def test_a_damaged_file_is_refused(path, changes, message):
    rewrite(path, **changes)
    with pytest.raises(ValueError, match=message):
        runnerup.make_agent(path, GAME)


def test_a_cut_off_or_huge_file_is_refused(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(weights_file, "MAX_MEGABYTES", 0)
        with pytest.raises(ValueError, match="more than the limit"):
            runnerup.make_agent(path, GAME)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(ValueError, match="can't be read as weights"):
        runnerup.make_agent(path, GAME)
