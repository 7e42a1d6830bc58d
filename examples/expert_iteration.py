"""Expert iteration (Anthony and others, arXiv 1705.08439): a policy learns from its own search.

From this folder: runnerup train why_first --learner expert_iteration:ExpertIteration --steps 1e5
"""

import numpy as np
import torch

import runnerup
from runnerup.agents import PolicySearch
from runnerup.train import Decisions, Descent, Learner, Rollout, compute_gae


class ExpertIteration(Learner):
    class Settings(runnerup.train.Settings):
        games_per_rollout: int = 16
        rollouts: int = 24
        candidates: int = 4
        temperature: float = 0.1
        learning_rate: float = 0.005
        n_epochs: int = 2

    saved = "network", "descent"

    def setup(self) -> None:
        self.network = self.new_network()
        self.descent = Descent(self.network, "soap")

    def play(self, league: runnerup.train.League) -> Rollout:
        names = "rollouts", "candidates", "temperature"
        budget = {name: getattr(self.settings, name) for name in names}
        self.expert = PolicySearch(self.game, self.agent(), **budget)
        self.expert.reseed(self.progress.seed)
        return super().play(league)

    def act(self, decisions: Decisions) -> tuple:
        improved = np.zeros(decisions.masks.shape, np.float32)
        for seat in np.unique(decisions.seats):
            improved[decisions.seats == seat] = self.expert.analyse(decisions.view(seat)).improved
        _, values = self.network.evaluate(decisions.observations, decisions.masks)
        actions = torch.multinomial(torch.as_tensor(improved), 1)[:, 0]
        return actions, {"improved": improved, "values": values}

    def update(self, rollout: Rollout) -> dict:
        settings, old_values = self.settings, rollout.extras["values"]
        learning_rate = settings.learning_rate * (1 - self.progress.fraction)
        gae = compute_gae(rollout.rewards, old_values, rollout.episode_starts, gae_lambda=0.6)
        improved, targets = map(self.network.tensor, [rollout.extras["improved"], old_values + gae])
        for _ in range(settings.n_epochs):
            for rows in rollout.minibatches(256):
                policy, values = self.network.evaluate(
                    rollout.observations[rows], rollout.masks[rows]
                )
                policy_loss = -(improved[rows] * policy.logits).sum(dim=1).mean()
                value_loss = (values - targets[rows]).square().mean()
                self.descent.step(policy_loss + value_loss, learning_rate)
        return {"policy_loss": policy_loss, "value_loss": value_loss}

    def agent(self) -> runnerup.Agent:
        return self.network.agent(critic=True)
