"""TorchRL's PPO on the parallel environment, with one masked policy for all seats.

python examples/torchrl_ppo.py [ITERATIONS]
"""

import sys

import torch
from progress import progress
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss

import runnerup
from runnerup.shims import for_torchrl

GAME, OPTIONS = "why_first", {"stages": 1}  # One stage is learnt in seconds.
STEPS, MINIBATCH, EPOCHS = 500, 125, 2

# TorchRL stacks player_0, player_1 and so on into one group, "player".
OBSERVATION = ("player", "observation", "observation")
MASK, LOGITS, VALUE = ("player", "action_mask"), ("player", "logits"), ("player", "value")


def main(iterations: int = 16) -> None:
    torch.manual_seed(0)
    game = runnerup.make_game(GAME, **OPTIONS)
    seats = for_torchrl(runnerup.parallel_env(GAME, illegal="raise", **OPTIONS))
    env = PettingZooWrapper(seats, seed=0)

    network, value_network = (
        MLP(game.observation_size, outputs, num_cells=[128, 128], activation_class=torch.nn.ReLU)
        for outputs in (game.num_actions, 1)
    )
    actor = ProbabilisticActor(
        TensorDictModule(network, [OBSERVATION], [LOGITS]),
        in_keys={"logits": LOGITS, "mask": MASK},
        out_keys=[env.action_key],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(value_network, [OBSERVATION], [VALUE])
    loss = ClipPPOLoss(actor, critic, entropy_coeff=0.01)
    loss.set_keys(
        action=env.action_key,
        reward=env.reward_key,
        value=VALUE,
        done=("player", "done"),
        terminated=("player", "terminated"),
    )
    loss.make_value_estimator(gamma=1.0, lmbda=0.8)
    optimiser = torch.optim.Adam(loss.parameters(), 2e-3)

    collector = Collector(
        env,
        actor,
        frames_per_batch=STEPS,
        total_frames=STEPS * iterations,
        auto_register_policy_transforms=False,
    )
    with progress(game, network, lambda observations, _masks: network(observations)):
        for rollout in collector:
            with torch.no_grad():
                loss.value_estimator(rollout)
            for _ in range(EPOCHS):
                for rows in torch.randperm(STEPS).split(MINIBATCH):
                    terms = loss(rollout[rows])
                    total = terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]
                    optimiser.zero_grad()
                    total.backward()
                    optimiser.step()
    collector.shutdown()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
