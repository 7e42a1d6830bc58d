import json

import numpy as np
import pytest

import runnerup
from runnerup.agents.policies import weights_file
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.layered import LayeredPolicy
from runnerup.agents.policies.layers import Layer
from runnerup.agents.shipped import SHIPPED
from runnerup.base import archives

GAME = runnerup.make_game("why_first")


@pytest.fixture
def path(tmp_path):
    """A network that scores each action by its number."""
    layer = Layer(np.zeros((GAME.observation_size, 37), "f"), np.arange(37, dtype="f"))
    weights_file.save_weights(
        tmp_path / "agent.npz",
        NetworkAgent(LayeredPolicy("flat", [layer]), greedy=True),
        GAME,
        "a test",
    )
    return tmp_path / "agent.npz"


def rewrite(path, **changes):
    with np.load(path) as file:
        arrays = dict(file)
    np.savez(path, **arrays | changes)


def test_a_file_or_its_folder_is_an_agent(path):
    state = GAME.new_state(0)
    for name in (path, str(path.parent)):
        assert runnerup.make_agent(name, GAME).act(state.view(0)) == state.legal_actions(0)[-1]


def test_greedy_overrides_the_file_and_is_for_trained_policies_only(path):
    view = GAME.new_batch(400, seed=0).view(0)
    odds = np.exp(np.arange(37.0)) * view.masks
    sampling = runnerup.make_agent(path, GAME, seed=0, greedy=False)
    np.testing.assert_allclose(sampling.probabilities(view), odds / odds.sum(1, keepdims=True))
    greedy = runnerup.make_agent(path, GAME).act(view)
    assert (sampling.act(view) == greedy).mean() == pytest.approx(1 - 1 / np.e, abs=0.1)
    assert (runnerup.make_agent(lambda _: sampling, GAME, greedy=True).act(view) == greedy).all()
    assert not sampling.greedy
    with pytest.raises(ValueError, match="greedy is for trained policies, and heuristic is none"):
        runnerup.make_agent("heuristic", GAME, greedy=True)


@pytest.mark.parametrize("name", ["ppo", "selfplay"])
@pytest.mark.parametrize("game", ["why_first", "pod_racing", "second_chance"])
def test_a_row_gets_the_very_same_logits_alone_and_in_a_batch(game, name):
    game = runnerup.make_game(game)
    network, view = runnerup.make_agent(name, game).network, game.new_batch(37, seed=0).view(0)
    seen, masks = view.observations, view.masks
    alone = [
        network.logits(game, seen[[row]], masks[[row]], seen[:1, :0])[0] for row in range(len(seen))
    ]
    assert np.array_equal(network.logits(game, seen, masks, seen[:, :0]), alone)


@pytest.mark.parametrize(("rows", "size", "units"), [(0, 3, 2), (5, 1, 1), (9, 4, 3), (40, 23, 37)])
def test_the_product_is_numpys(rows, size, units):
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(rows, size)) * rng.integers(2, size=(rows, size))
    weights, biases = rng.standard_normal((units, size), "f").T, rng.standard_normal(units, "f")
    expected = inputs @ weights + biases
    layer = Layer(weights, biases)
    np.testing.assert_allclose(layer(inputs), expected, rtol=0, atol=1e-13)
    np.testing.assert_allclose(layer(inputs, 0.0), expected.clip(min=0), rtol=0, atol=1e-13)
    with pytest.raises(ValueError, match=f"a layer of {size} inputs"):
        layer(np.zeros((2, size + 1)))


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
        ({"biases_0": np.full(37, 3e38)}, "at most 1e"),
        ({"biases_0": np.array([print] * 37, object)}, "pickle"),
    ],
)
def test_a_damaged_file_is_refused(path, changes, message):
    rewrite(path, **changes)
    with pytest.raises(ValueError, match=message):
        runnerup.make_agent(path, GAME)


def test_a_cut_off_or_huge_file_is_refused(path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(archives, "MAX_MEGABYTES", 0)
        with pytest.raises(ValueError, match="file size limit"):
            runnerup.make_agent(path, GAME)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(ValueError, match="can't be read as weights"):
        runnerup.make_agent(path, GAME)


def test_shipped_weights_are_small_plain_and_say_what_made_them():
    paths = sorted(SHIPPED.glob("*.npz"))
    assert len(paths) == 10
    for path in paths:
        assert path.stat().st_size <= 2_000_000
        with np.load(path, allow_pickle=False) as file:
            header = json.loads(str(file["header"]))
        game = runnerup.make_game(header["game"], **header["options"])
        assert header["game_version"] == game.version
        assert header["made_by"].startswith(f"runnerup train {game.name} --steps ")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("why_first", {"num_players": 3, "stages": 2}, "stages=5, not stages=2"),
        ("pod_racing", {"track": "." * 60}, "any track as long as"),
        ("pod_racing", {"garnets": [1, 2, 3, 4]}, "not garnets="),
        ("second_chance", {"num_players": 3}, "not num_players=3"),
        ("first_to_reverse", {"reroll": True, "turnarounds": [9] * 4}, "not turnarounds="),
    ],
)
def test_ppo_refuses_options_that_it_does_not_fit(name, options, message):
    with pytest.raises(ValueError, match=f"ppo has no weights for these options.*{message}"):
        runnerup.make_agent("ppo", runnerup.make_game(name, **options))
