"""RLlib's PPO on the parallel environment, with one masked policy for all seats.

python examples/rllib_ppo.py [ITERATIONS]
"""

import os
import sys

# Ray reads these as it is imported: report nothing, and listen on this machine only.
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")

import ray
from progress import progress
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module import RLModuleSpec
from ray.rllib.env.wrappers.pettingzoo_env import ParallelPettingZooEnv
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from ray.tune import register_env
from torch import Tensor

import runnerup
from runnerup.shims import for_rllib

GAME, OPTIONS = "why_first", {"stages": 1}  # One stage is learnt in seconds.


def make_env(_config: dict) -> ParallelPettingZooEnv:
    return ParallelPettingZooEnv(for_rllib(runnerup.parallel_env(GAME, illegal="raise", **OPTIONS)))


def main(iterations: int = 10) -> None:
    ray.init("local", include_dashboard=False, _node_ip_address="127.0.0.1")
    register_env(GAME, make_env)
    algorithm = (
        PPOConfig()
        .environment(GAME, disable_env_checking=True)  # Its check ignores the masks.
        .env_runners(num_env_runners=0, num_envs_per_env_runner=20)
        .multi_agent(policies=["shared"], policy_mapping_fn=lambda *_: "shared")
        .rl_module(
            rl_module_spec=RLModuleSpec(ActionMaskingTorchRLModule),
            model_config={"fcnet_hiddens": [128, 128], "fcnet_activation": "relu"},
        )
        .training(
            train_batch_size_per_learner=1000,
            minibatch_size=500,
            num_epochs=2,
            lr=2e-3,
            gamma=1.0,
            lambda_=0.8,
            entropy_coeff=0.01,
        )
        .debugging(seed=0)
        .build_algo()
    )
    module = algorithm.get_module("shared")

    def logits(observations: Tensor, masks: Tensor) -> Tensor:
        seen = {"observations": observations, "action_mask": masks}
        return module.forward_inference({"obs": seen})["action_dist_inputs"]

    with progress(runnerup.make_game(GAME, **OPTIONS), module, logits):
        for _ in range(iterations):
            algorithm.train()
    algorithm.stop()
    ray.shutdown()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
