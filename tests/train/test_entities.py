"""The network `entities`, and users' networks on the same declarations."""

import dataclasses
import subprocess
import sys

import numpy as np
import pytest
import torch

import runnerup
from runnerup.agents import DeclinedError
from runnerup.benchmarks import run_benchmark
from runnerup.train import TrustedModel, load_model, resume_training, train_agent
from runnerup.train.networks.catalogue import layered_network
from runnerup.train.networks.probing import noisy_copy
from tests.support import EXAMPLES, once_a_game, sample_states
from tests.train.runs import stopped, trained, weights

SHORT = {"options": {"stages": 1}, "recipe": "general", "games_per_rollout": 16, "evaluations": 0}
DEEP_SET = "structured_networks:DeepSet"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)


def why_first(players=4):
    return runnerup.make_game("why_first", num_players=players, stages=1)


def random_network(game):
    torch.manual_seed(0)
    return noisy_copy(layered_network(game, "entities", [16, 8]))


@once_a_game
def test_numpy_plays_as_torch_does_and_alike_in_any_batch(game):
    states = [each for each in sample_states(game, 60) if len(each.legal_actions(0)) > 1]
    network, view = random_network(game), game.batch_from(states).view(0)
    with torch.no_grad():
        policy, values = network.evaluate(view.observations, view.masks)
    agent = network.agent(critic=True)
    chances = agent.probabilities(view)
    np.testing.assert_allclose(chances, policy.probs, atol=1e-4)
    np.testing.assert_allclose(agent.values(view), values, atol=1e-4)
    assert all(len({*row[legal]}) > 1 for row, legal in zip(chances, view.masks, strict=True))
    assert np.array_equal([agent.probabilities(state.view(0))[0] for state in states], chances)


def test_it_tells_the_rivals_figures_apart_only_by_their_places():
    game = why_first()
    view, order = sample_states(game, 9)[2].view(0), [0, 3, 1, 2]
    swapped = view.observations.copy()
    for field in game.observation_layout.values():
        if "figure" in field.axes:
            part = view.observations[0, field.slice].reshape(field.shape)
            swapped[0, field.slice] = part.take(order, field.axes.index("figure")).ravel()
    policy = random_network(game).agent().network

    def logits(seen):
        return policy.logits(game, seen, view.masks, seen[:, :0])[0, :-1].reshape(-1, 4)

    assert not np.allclose(logits(swapped), logits(view.observations)[:, order], atol=1e-3)
    encoder = policy.parts["encoder_figure"]
    policy.parts["encoder_figure"] = dataclasses.replace(encoder, weights=encoder.weights.copy())
    policy.parts["encoder_figure"].weights[-1] = 0
    np.testing.assert_allclose(logits(swapped), logits(view.observations)[:, order], atol=1e-6)


def test_general_learns():
    agent = trained(why_first(), recipe="general", steps=120_000, greedy=True).agent()
    assert run_benchmark(why_first(), [agent], deals=250).agents[0].win_share.low > 0.28


@pytest.mark.parametrize(
    "own",
    [
        {"player_counts": [2, 6, 3], "magnet_coef": 0.1},
        {"player_counts": [2, 6, 3], "policy": DEEP_SET, "opponents": ["self", "past"]},
        {"learner": "recurrent_ppo"},
        {"learner": "own_learner:ActorCritic"},
    ],
    ids=str,
)
def test_any_learner_resumes_exactly(own):
    settings = SHORT | {"steps": 1200} | own
    whole = train_agent("why_first", "whole", **settings)
    stopped("why_first", "broken", 300, **settings)
    assert weights(resume_training("broken", trust=True)) == weights(whole)


def test_one_set_of_weights_plays_two_to_six_players_without_torch():
    run = train_agent("why_first", "run", steps=1, **SHORT)
    program = (
        "import sys; sys.modules['torch'] = None; import runnerup\n"
        "for players in range(2, 7):\n"
        "    game = runnerup.make_game('why_first', stages=1, num_players=players)\n"
        "    view = game.new_state(0).view(0)\n"
        "    print(view.masks[0, runnerup.make_agent(sys.argv[1], game).act(view)[0]])"
    )
    assert subprocess.check_output([sys.executable, "-c", program, run]).split() == [b"True"] * 5


def test_weights_are_declined_where_the_fields_differ():
    run = train_agent("second_chance", "run", steps=1, **SHORT | {"options": {"num_players": 2}})
    assert (
        runnerup.make_agent(run, runnerup.make_game("second_chance")).network.policy == "entities"
    )
    with pytest.raises(DeclinedError, match="num_players=2, not num_players=1"):
        runnerup.make_agent(run, runnerup.make_game("second_chance", num_players=1))
    with pytest.raises(ValueError, match="entities can't serve both 4 and 1"):
        train_agent("second_chance", "both", recipe="general", player_counts=[1, 4])


def test_a_users_class_plays_the_numbers_of_players_that_it_met():
    run = train_agent("why_first", "run", steps=200, policy=DEEP_SET, player_counts=[2, 6], **SHORT)
    view = why_first(6).new_state(0).view(0)
    chances = TrustedModel(run)(why_first(6)).probabilities(view)
    assert chances[view.masks].sum() == pytest.approx(1)
    with pytest.raises(DeclinedError, match="num_players=4, not num_players=5"):
        TrustedModel(run)(why_first(5))


@pytest.mark.parametrize("policy", ["own_network:Network", "sb3_contrib.ppo_mask:MlpPolicy"])
def test_a_class_with_fixed_sizes_is_refused_player_counts_at_the_start(policy):
    with pytest.raises(ValueError, match=f"player_counts has 6, which the policy {policy} can't"):
        train_agent("why_first", "run", steps=1, policy=policy, player_counts=[4, 6], **SHORT)


def test_the_convolutional_example_trains():
    game = runnerup.make_game("second_chance", num_players=1, sheets=1)
    own = {"policy": "structured_networks:Convolutional", "hidden_layers": [4], "steps": 200}
    moved, still = (
        trained(game, games_per_rollout=8, learning_rate=each, **own) for each in (1e-2, 0)
    )
    before, after = (each.agent().network.arrays()["first.weight"] for each in (still, moved))
    assert np.abs(after - before).max() > 1e-3


def test_a_saved_model_and_a_run_that_starts_from_it_play_as_the_run_does():
    run, view = (
        train_agent("why_first", "run", steps=600, **SHORT),
        why_first().new_state(0).view(0),
    )
    load_model(run).save("model.zip")
    again = train_agent("why_first", "again", steps=1, init=run, learning_rate=0, seed=1, **SHORT)
    expected = runnerup.make_agent(run, view.game).probabilities(view)
    for agent in (TrustedModel("model.zip"), again):
        assert np.array_equal(runnerup.make_agent(agent, view.game).probabilities(view), expected)
