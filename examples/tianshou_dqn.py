"""Tianshou's DQN on the AEC environment, with one masked Q-network for all seats.

python examples/tianshou_dqn.py [STEPS]
"""

import logging
import sys

import numpy as np
import torch
from progress import progress
from tianshou.algorithm import DQN, MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import runnerup

GAME, OPTIONS = "why_first", {"stages": 1}  # One stage is learnt in seconds.
ENVS = 50


def make_env() -> PettingZooEnv:
    return PettingZooEnv(runnerup.env(GAME, illegal="raise", **OPTIONS))


def main(steps: int = 40_000) -> None:
    logging.getLogger("tianshou.data.stats").disabled = True  # It warns of one return a seat.
    torch.manual_seed(0)
    np.random.seed(0)  # noqa: NPY002 - Tianshou explores with NumPy's global generator.
    game, env = runnerup.make_game(GAME, **OPTIONS), make_env()
    network = Net(
        state_shape=game.observation_size, action_shape=game.num_actions, hidden_sizes=[128, 128]
    )
    dqn = DQN(
        policy=DiscreteQLearningPolicy(
            model=network, action_space=env.action_space, eps_training=0.3
        ),
        optim=AdamOptimizerFactory(lr=1e-3),
        gamma=1.0,
        # Tianshou keeps all seats' turns in one sequence. One turn of each seat later, a target
        # is this seat's own value again; with its default of 1 it would be the next seat's.
        n_step_return_horizon=game.num_players,
        target_update_freq=50,
    )
    all_seats = MultiAgentOffPolicyAlgorithm(algorithms=[dqn] * game.num_players, env=env)

    envs = DummyVectorEnv([make_env] * ENVS)
    envs.seed(0)
    buffer = VectorReplayBuffer(steps, ENVS)
    with progress(game, network, lambda observations, _masks: network(observations)[0]):
        all_seats.run_training(
            OffPolicyTrainerParams(
                training_collector=Collector(all_seats, envs, buffer, exploration_noise=True),
                max_epochs=1,
                epoch_num_steps=steps,
                collection_step_num_env_steps=1000,
                update_step_num_gradient_steps_per_sample=0.005,
                batch_size=1024,
                show_progress=False,
            )
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
