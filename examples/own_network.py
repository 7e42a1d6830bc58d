"""Your own network and loss inside our trainer: LayerNorm, and a KL term toward a slow average.

python examples/own_network.py [STEPS [FOLDER]]

Or, from this folder:
runnerup train why_first --set policy=own_network:Policy --set algorithm=own_network:MagnetPPO
"""

import copy
import sys
from typing import Any

import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn
from torch.distributions import kl_divergence

import runnerup


class Policy(MaskableActorCriticPolicy):
    """The trainer passes the setting `hidden_layers` as `net_arch`."""

    def _build_mlp_extractor(self) -> None:
        super()._build_mlp_extractor()
        for layers in (self.mlp_extractor.policy_net, self.mlp_extractor.value_net):
            for at in range(len(layers) - 1, 0, -2):  # Before each activation.
                layers.insert(at, nn.LayerNorm(layers[at - 1].out_features))


class MagnetPPO(MaskablePPO):
    """PPO, pulled toward a moving average of its own policy. Checkpoints keep that average too."""

    def __init__(self, *args: Any, kl_coef: float = 0.1, **kwargs: Any) -> None:
        self.kl_coef = kl_coef
        super().__init__(*args, **kwargs)

    def _setup_model(self) -> None:
        super()._setup_model()
        self.magnet = copy.deepcopy(self.policy).requires_grad_(False)

    def train(self) -> None:
        self._update_learning_rate(self.policy.optimizer)
        for _ in range(self.n_epochs):
            for batch in self.rollout_buffer.get(self.batch_size):
                self.policy.optimizer.zero_grad()
                self.loss(batch).backward()
                nn.utils.clip_grad_norm_(self.policy.parameters(), self.max_grad_norm)
                self.policy.optimizer.step()
        for slow, fast in zip(self.magnet.parameters(), self.policy.parameters(), strict=True):
            slow.lerp_(fast.detach(), 0.1)

    def loss(self, batch: MaskableRolloutBufferSamples) -> Tensor:
        seen = batch.observations, batch.action_masks
        policy = self.policy.get_distribution(*seen).distribution
        kl = kl_divergence(policy, self.magnet.get_distribution(*seen).distribution).mean()
        self.logger.record_mean("train/kl_to_magnet", kl.item())  # It reaches the run's logs.

        advantages = (batch.advantages - batch.advantages.mean()) / (batch.advantages.std() + 1e-8)
        ratios = (policy.log_prob(batch.actions.long().flatten()) - batch.old_log_prob).exp()
        clip = self.clip_range(self._current_progress_remaining)
        gain = torch.min(ratios * advantages, ratios.clamp(1 - clip, 1 + clip) * advantages).mean()
        error = (self.policy.predict_values(batch.observations).flatten() - batch.returns).square()
        entropy = policy.entropy().mean()
        return self.vf_coef * error.mean() + self.kl_coef * kl - self.ent_coef * entropy - gain


def main(steps: int = 1_000_000, folder: str = "runs/own_network") -> None:
    own = {"policy": "own_network:Policy", "algorithm": "own_network:MagnetPPO"}
    run = runnerup.train.train_agent("why_first", folder, steps=steps, opponents="self", **own)
    # Loading the run imports its policy's class, so we must vouch for it.
    agent, game = runnerup.train.TrustedModel(run), runnerup.make_game("why_first")
    results = runnerup.benchmarks.run_benchmark(game, [agent, "random"])
    print("win share against random:", results.agents[0].win_share)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
