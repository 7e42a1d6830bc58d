"""A whole learner: an advantage actor-critic, whose exported policy is an average of its weights.

From this folder: runnerup train why_first --learner own_learner:ActorCritic
"""

import runnerup
from runnerup.train import Decisions, Descent, Learner, Rollout, compute_gae


class ActorCritic(Learner):
    class Settings(runnerup.train.Settings):
        learning_rate: float = 0.005
        entropy: float = 0.3  # At the start. Self-play needs far more than is usual.
        averaging: float = 0.2
        batch_size: int = 2048

    saved = "network", "average", "optimizer"
    takes = ("workers",)

    def setup(self) -> None:
        self.network = self.new_network()
        self.average = self.copy_of(self.network)
        self.optimizer = Descent(self.network, "soap")

    def act(self, decisions: Decisions) -> tuple:
        policy, values = self.network.evaluate(decisions.observations, decisions.masks)
        actions = policy.sample()
        return actions, {"values": values, "log_probs": policy.log_prob(actions)}

    def update(self, rollout: Rollout) -> dict:
        settings, old_values = self.settings, rollout.extras["values"]
        remaining = 1 - self.progress.fraction
        gae = compute_gae(rollout.rewards, old_values, rollout.episode_starts, gae_lambda=0.5)
        scaled = (gae - gae.mean()) / (gae.std() + 1e-8)
        columns = [rollout.actions, rollout.extras["log_probs"], scaled, old_values + gae]
        actions, old_log_probs, advantages, targets = map(self.network.tensor, columns)
        for rows in rollout.minibatches(settings.batch_size):
            policy, values = self.network.evaluate(rollout.observations[rows], rollout.masks[rows])
            ratios = (policy.log_prob(actions[rows]) - old_log_probs[rows]).exp()
            policy_loss = -(ratios * advantages[rows]).mean()
            value_loss = (values - targets[rows]).square().mean()
            entropy = policy.entropy().mean()
            loss = policy_loss + value_loss - settings.entropy * remaining * entropy
            self.optimizer.step(loss, settings.learning_rate * remaining)
        self.average.move_towards(self.network, settings.averaging)
        return {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": entropy}

    def agent(self) -> runnerup.Agent:
        return self.average.agent(critic=True)
