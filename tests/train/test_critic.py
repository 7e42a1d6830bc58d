import subprocess
import sys

import numpy as np
import pytest
import torch

import runnerup
from runnerup.train import TrustedModel, load_model, train_agent
from tests.train.runs import trained

GAME = runnerup.make_game("why_first", stages=1)
TINY = {"options": GAME.options, "steps": 1, "games_per_rollout": 8, "evaluations": 0}
VIEW = GAME.new_batch(50, seed=0).view(0)
POLICIES = ["flat", "figures", "sb3_contrib.ppo_mask:MlpPolicy"]


@pytest.mark.parametrize("policy", POLICIES)
def test_weights_hold_the_critic_and_init_keeps_it_whatever_the_reward_scale(policy, tmp_path):
    first = train_agent("why_first", tmp_path / "first", policy=policy, reward_scale=4, **TINY)
    with torch.no_grad():
        learnt = load_model(first).policy.predict_values(torch.tensor(VIEW.observations))[:, 0]
    values = TrustedModel(first)(GAME).values(VIEW)
    assert values.std() > 0.001
    np.testing.assert_allclose(values, learnt / 4, atol=1e-5)
    still = {"init": TrustedModel(first), "learning_rate": 0, "seed": 1}
    second = train_agent("why_first", tmp_path / "second", **still | TINY)
    np.testing.assert_allclose(TrustedModel(second)(GAME).values(VIEW), values, atol=1e-5)


def test_values_estimate_the_return_in_the_games_own_reward():
    agent = trained(GAME, steps=80_000, reward_scale=3).agent()
    batch = GAME.new_batch(2000, seed=1, auto_reset=False)
    estimates = []
    while not batch.done.all():
        estimates.append(agent.values(batch.view(0)))
        batch.step(np.stack([agent.act(batch.view(seat)) for seat in range(4)], axis=1))
    returns = batch.final.returns[:, 0]
    assert estimates[0].mean() == pytest.approx(returns.mean(), abs=0.04)
    assert np.corrcoef(estimates[-2], returns)[0, 1] > 0.15
    assert not agent.values(batch.view(0)).any()


def test_values_need_no_torch(tmp_path):
    run = train_agent("why_first", tmp_path, **TINY)
    program = (
        "import sys; sys.modules['torch'] = None; import runnerup\n"
        "game = runnerup.make_game('why_first', stages=1)\n"
        "print(runnerup.make_agent(sys.argv[1], game).values(game.new_state(0).view(0))[0])"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, run])
    expected = runnerup.make_agent(run, GAME).values(GAME.new_state(0).view(0))[0]
    assert float(printed) == pytest.approx(expected)


@pytest.mark.parametrize("objective", [{"shaping": 0.1}, {"gamma": 0.9}])
def test_a_critic_of_another_return_is_not_passed_off_as_the_games(objective, tmp_path):
    agent = runnerup.make_agent(train_agent("why_first", tmp_path, **TINY | objective), GAME)
    with pytest.raises(ValueError, match="doesn't estimate the game's own return"):
        agent.values(VIEW)


def test_weights_with_no_critic_say_so():
    game = runnerup.make_game("why_first")
    with pytest.raises(ValueError, match="has no critic"):
        runnerup.make_agent("ppo", game).values(game.new_state(0).view(0))
