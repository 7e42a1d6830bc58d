"""Tianshou is imported inside the tests, so that they can be collected without it."""

import gymnasium
import numpy as np
import pytest

import runnerup
from runnerup.shims import for_tianshou

pytestmark = pytest.mark.ecosystem
every_game = pytest.mark.parametrize("name", runnerup.games())


def make_dqn(game):
    import torch
    from tianshou.algorithm import DQN
    from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
    from tianshou.algorithm.optim import AdamOptimizerFactory
    from tianshou.utils.net.common import Net

    torch.manual_seed(0)
    np.random.seed(0)  # noqa: NPY002 - Tianshou explores with NumPy's global generator.
    network = Net(state_shape=game.observation_size, action_shape=game.num_actions)
    actions = gymnasium.spaces.Discrete(game.num_actions)
    policy = DiscreteQLearningPolicy(model=network, action_space=actions, eps_training=0.5)
    return DQN(policy=policy, optim=AdamOptimizerFactory(lr=1e-3))


def play_a_game_and_learn(algorithm, env):
    """Asserts that the weights change, and returns the replay buffer."""
    from tianshou.data import Collector, VectorReplayBuffer
    from tianshou.env import DummyVectorEnv
    from tianshou.utils.torch_utils import policy_within_training_step
    from torch.nn.utils import parameters_to_vector

    envs, buffer = DummyVectorEnv([lambda: env]), VectorReplayBuffer(5000, 1)
    envs.seed(0)
    first_weights = parameters_to_vector(algorithm.parameters())
    with policy_within_training_step(algorithm.policy):
        collector = Collector(algorithm, envs, buffer, exploration_noise=True)
        collector.collect(n_episode=1, reset_before_collect=True)
        algorithm.update(buffer, sample_size=64)
    assert not first_weights.equal(parameters_to_vector(algorithm.parameters()))
    return buffer


@every_game
def test_dqn_trains_all_seats_with_no_shim(name):
    from tianshou.algorithm import MultiAgentOffPolicyAlgorithm
    from tianshou.env import PettingZooEnv

    game, env = runnerup.make_game(name), PettingZooEnv(runnerup.env(name, illegal="raise"))
    dqns = [make_dqn(game)] * game.num_players
    stored = play_a_game_and_learn(MultiAgentOffPolicyAlgorithm(algorithms=dqns, env=env), env)
    assert stored.terminated.sum() == 1


@every_game
def test_dqn_trains_a_single_seat(name):
    env = for_tianshou(gymnasium.make(f"runnerup/{name}-v0", illegal="raise"))
    stored = play_a_game_and_learn(make_dqn(runnerup.make_game(name)), env)
    assert stored.terminated.sum() == 1
