"""A whole learner: an advantage actor-critic, whose exported policy is an average of its weights.

From this folder: runnerup train why_first --learner own_learner:ActorCritic
"""

import torch

import runnerup
from runnerup.train import Decisions, Learner, Rollout, compute_gae


class ActorCritic(Learner):
    class Settings(runnerup.train.Settings):
        learning_rate: float = 0.005
        entropy: float = 0.02
        averaging: float = 0.2
        batch_size: int = 512

    saved = "network", "average", "optimizer"
    takes = ("workers",)

    def setup(self) -> None:
        self.network = self.new_network()
        self.average = self.copy_of(self.network)
        self.optimizer = torch.optim.Adam(self.network.parameters())

    def act(self, decisions: Decisions) -> tuple:
        policy, values = self.network.evaluate(decisions.observations, decisions.masks)
        return policy.sample(), {"values": values}

    def update(self, rollout: Rollout) -> dict:
        settings, old_values = self.settings, rollout.extras["values"]
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - self.progress.fraction)
        gae = compute_gae(rollout.rewards, old_values, rollout.episode_starts, gae_lambda=0.5)
        actions, advantages, targets = map(
            self.network.tensor, [rollout.actions, gae / gae.std(), old_values + gae]
        )
        for rows in rollout.minibatches(settings.batch_size):
            policy, values = self.network.evaluate(rollout.observations[rows], rollout.masks[rows])
            policy_loss = -(policy.log_prob(actions[rows]) * advantages[rows]).mean()
            value_loss = (values - targets[rows]).square().mean()
            entropy = policy.entropy().mean()
            self.optimizer.zero_grad()
            (policy_loss + value_loss - settings.entropy * entropy).backward()
            self.optimizer.step()
        self.average.move_towards(self.network, settings.averaging)
        return {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": entropy}

    def agent(self) -> runnerup.Agent:
        return self.average.agent(critic=True)
