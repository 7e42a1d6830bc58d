"""Magnetic mirror descent (Sokota and others, arXiv 2206.05825), in its form for deep RL.

That is PPO with two regularisers: an entropy bonus, which pulls towards a uniform magnet, and the
reverse KL divergence from the policy that played, which is mirror descent's proximal term.

It departs from the paper and from IIG-RL-Benchmark's code thus:
- The entropy bonus decays geometrically over the run, and the KL term's weight is constant.
- The KL term is exact and not sampled. The value loss is not clipped.
- By default it takes fewer steps on a rollout, by SOAP. The KL term acts only from the second on.
- All seats share one network, however many there are.
"""

from typing import Any, ClassVar

from torch import Tensor

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.train import settings as shared
from runnerup.train.learners.descent import Descent
from runnerup.train.learners.learner import Learner
from runnerup.train.learners.losses import clipped_surrogate, kl_divergence
from runnerup.train.play.advantages import compute_gae
from runnerup.train.play.decisions import Decisions
from runnerup.train.play.rollout import Rollout
from runnerup.train.settings import BatchSize, Decay, Epochs, Optimizer, Share, Weight, setting


class MMD(Learner):
    class Settings(shared.Settings):
        ent_coef: Weight = setting(
            0.1, "the weight of the entropy bonus at the start, beside normalised advantages"
        )
        ent_decay: Decay = setting(0.25, "`ent_coef` falls geometrically to this share of itself")
        kl_coef: Weight = setting(0.05, "the weight of the reverse KL divergence")
        clip_range: Weight = setting(0.2, "PPO's clipping range")
        vf_coef: Weight = setting(1.0, "the weight of the value loss")
        gae_lambda: Share = setting(0.6, "GAE's lambda")
        optimizer: Optimizer = setting("soap", "`adam` or `soap`")
        learning_rate: Share = setting(5e-3, "at the start; it falls linearly to 0")
        batch_size: BatchSize = setting(2048, "about how many decisions a minibatch has")
        n_epochs: Epochs = setting(2, "the passes over each rollout")

    settings: Settings
    saved: ClassVar[tuple[str, ...]] = "network", "descent"
    takes: ClassVar[tuple[str, ...]] = "player_counts", "workers"

    def setup(self) -> None:
        self.network = self.new_network()
        self.descent = Descent(self.network, self.settings.optimizer)

    def act(self, decisions: Decisions) -> tuple[Tensor, dict[str, Tensor]]:
        policy, values = self.network.evaluate(decisions.observations, decisions.masks)
        return policy.sample(), {"log_policy": policy.logits, "values": values}

    def update(self, rollout: Rollout) -> dict[str, Any]:
        settings, old_values = self.settings, rollout.extras["values"]
        learning_rate = settings.learning_rate * (1 - self.fraction)
        ent_coef = settings.ent_coef * settings.ent_decay**self.fraction
        gae = compute_gae(
            rollout.rewards, old_values, rollout.episode_starts, gae_lambda=settings.gae_lambda
        )
        advantages = (gae - gae.mean()) / (gae.std() + 1e-8)
        columns = rollout.extras["log_policy"], rollout.actions, advantages, old_values + gae

        for _ in range(settings.n_epochs):
            for rows in rollout.minibatches(settings.batch_size):
                policy, values = self.network.evaluate(
                    rollout.observations[rows], rollout.masks[rows]
                )
                old, actions, advantage, targets = (self.network.tensor(c[rows]) for c in columns)
                ratios = (policy.logits - old).gather(1, actions[:, None])[:, 0].exp()
                policy_loss = -clipped_surrogate(ratios, advantage, settings.clip_range)
                entropy, kl = policy.entropy().mean(), kl_divergence(policy, old).mean()
                value_loss = (values - targets).square().mean()
                loss = policy_loss - ent_coef * entropy + settings.kl_coef * kl
                self.descent.step(loss + settings.vf_coef * value_loss, learning_rate)
        return {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": entropy, "kl": kl}

    def agent(self) -> NetworkAgent:
        return self.network.agent(critic=True)

    @property
    def fraction(self) -> float:
        """How far its schedules are, from 0 towards 1."""
        return self.progress.fraction
