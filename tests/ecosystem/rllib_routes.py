"""Trains RLlib once on each game by each route, and prints what happened. test_rllib.py runs it."""

import json

import gymnasium
import numpy as np
import ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import DEFAULT_MODULE_ID
from ray.rllib.core.rl_module import RLModuleSpec
from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv, PettingZooEnv
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from ray.tune import register_env

import runnerup
from runnerup.shims import for_rllib

ROUTES = {
    "aec": lambda name: PettingZooEnv(for_rllib(runnerup.env(name, illegal="raise"))),
    "parallel": lambda name: ParallelPettingZooEnv(
        for_rllib(runnerup.parallel_env(name, illegal="raise"))
    ),
    "gymnasium": lambda name: for_rllib(gymnasium.make(f"runnerup/{name}-v0", illegal="raise")),
}


def weights_of(algorithm, policy):
    arrays = algorithm.learner_group.get_weights()[policy].values()
    return np.concatenate([np.ravel(array) for array in arrays])


def train_once(name, route, workers=0):
    register_env(f"{name}-{route}", lambda _config: ROUTES[route](name))
    config = (
        PPOConfig()
        .environment(f"{name}-{route}", disable_env_checking=True)
        .env_runners(num_env_runners=workers, batch_mode="complete_episodes")
        .fault_tolerance(restart_failed_env_runners=False)
        .rl_module(
            rl_module_spec=RLModuleSpec(ActionMaskingTorchRLModule),
            model_config={"fcnet_hiddens": [16]},
        )
        .training(train_batch_size_per_learner=100, minibatch_size=100, num_epochs=1)
        .debugging(seed=0)
    )
    policy = DEFAULT_MODULE_ID if route == "gymnasium" else "shared"
    config.multi_agent(policies=[policy], policy_mapping_fn=lambda *_: policy)
    algorithm = config.build_algo()
    first_weights = weights_of(algorithm, policy)
    played = algorithm.train()["env_runners"]
    moved = np.linalg.norm(weights_of(algorithm, policy) - first_weights)
    algorithm.stop()
    return {
        "games": int(played["num_episodes"]),
        "mean_return": float(played["episode_return_mean"]),
        "moved": moved.item(),
    }


if __name__ == "__main__":
    ray.init("local", num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1")
    outcomes = {
        f"{name}-{route}": train_once(name, route) for name in runnerup.games() for route in ROUTES
    }
    outcomes["worker"] = train_once("why_first", "parallel", workers=1)
    ray.shutdown()
    print(json.dumps(outcomes))
