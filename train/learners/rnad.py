"""Regularised Nash dynamics (Perolat and others, arXiv 2206.15378).

Each seat pays eta times its policy's log ratio to a regularisation policy, and its rivals receive
that. Neural replicator dynamics (NeuRD) learns the fixed point of this transformed game, which then
becomes the next regularisation policy, or anchor. The agent is the target network, a moving
average of the weights.

It departs from the paper and from OpenSpiel's code thus:
- With more than two players, the rivals share what a seat pays, so that the game keeps its sum.
  Fixed opponents pay nothing.
- Returns are estimated once for each rollout, on-policy, where V-trace is a lambda-return. The
  original has a lambda of 1 and takes one step on them, as a `batch_size` of a rollout does here.
- Runs are far shorter, so the optimiser is SOAP by default, and the target network moves faster.
- The learning rate falls linearly, and the iterations lengthen in step with it.
- The policy is not thresholded or discretised at the end, so the logits get a wider bound. Rare
  actions then give huge gradients, whose norm is clipped.
"""

from typing import Annotated, Any

import numpy as np
import torch
from torch import Tensor
from torch.distributions import Categorical

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.base.arrays import Floats
from runnerup.base.validation import Between
from runnerup.train import settings as shared
from runnerup.train.learners.descent import Descent
from runnerup.train.learners.learner import Learner
from runnerup.train.learners.losses import kl_divergence
from runnerup.train.networks.network import centred_logits, playable
from runnerup.train.play.advantages import compute_gae
from runnerup.train.play.decisions import Decisions
from runnerup.train.play.rollout import Rollout
from runnerup.train.settings import BatchSize, Optimizer, Share, Weight, setting

_LARGEST_FORCE = 10_000


class RNaD(Learner):
    class Settings(shared.Settings):
        eta: Weight = setting(0.1, "the weight of the reward transformation")
        iterations: Annotated[int, Between(1, 10**6)] = setting(
            16, "how many regularisation policies a run has"
        )
        target_rate: Share = setting(0.05, "how far the target network moves after each step")
        logit_bound: Weight = setting(
            3.0, "NeuRD pushes no logit further than this from the mean: beta"
        )
        vf_coef: Weight = setting(1.0, "the weight of the value loss")
        gae_lambda: Share = setting(0.6, "the lambda of the returns")
        optimizer: Optimizer = setting("soap", "`adam` or `soap`, with no momentum")
        learning_rate: Share = setting(5e-3, "at the start; it falls linearly to 0")
        batch_size: BatchSize = setting(2048, "about how many decisions a minibatch has")

    settings: Settings
    saved = "network", "target", "anchor", "last_anchor", "descent"
    takes = "player_counts", "workers"

    def setup(self) -> None:
        self.network = self.new_network()
        self.target, self.anchor, self.last_anchor = (self.copy_of(self.network) for _ in range(3))
        self.descent = Descent(self.network, self.settings.optimizer, momentum=0.0)

    def act(self, decisions: Decisions) -> tuple[Tensor, dict[str, Tensor]]:
        seen = decisions.observations, decisions.masks
        policy, _ = self.network.evaluate(*seen)
        actions, log_anchor = policy.sample(), self._log_anchor(*seen)
        return actions, {
            "chances": policy.log_prob(actions).exp(),
            "log_anchor": log_anchor,
            "kl": kl_divergence(policy, log_anchor),
            "values": self.target.evaluate(*seen)[1],
        }

    def update(self, rollout: Rollout) -> dict[str, Any]:
        settings, extras = self.settings, rollout.extras
        learning_rate = settings.learning_rate * (1 - self.progress.fraction)
        paid = settings.eta * extras["kl"]
        rewards = rollout.rewards - paid + received(rollout, paid)
        gae = compute_gae(
            rewards, extras["values"], rollout.episode_starts, gae_lambda=settings.gae_lambda
        )
        # Q less V has two parts: what the seat would pay for each action, and this sampled rest.
        rest = (gae + paid) / extras["chances"]
        columns = extras["log_anchor"], rollout.actions, rest, extras["values"] + gae

        for rows in rollout.minibatches(settings.batch_size):
            policy, values = self.network.evaluate(rollout.observations[rows], rollout.masks[rows])
            log_anchor, actions, sampled, targets = (self.network.tensor(c[rows]) for c in columns)
            q_values = -settings.eta * (policy.logits.detach() - log_anchor)
            q_values = q_values.scatter_add(1, actions[:, None], sampled[:, None])
            policy_loss = neurd_loss(policy, q_values, settings.logit_bound)
            value_loss = (values - targets).square().mean()
            self.descent.step(policy_loss + settings.vf_coef * value_loss, learning_rate)
            self.target.move_towards(self.network, settings.target_rate)

        steps = self.progress.steps
        if int(self._iteration_at(steps + rollout.steps)) > int(self._iteration_at(steps)):
            self.last_anchor.move_towards(self.anchor, 1)
            self.anchor.move_towards(self.target, 1)
        figures = {"entropy": policy.entropy().mean(), "kl_to_anchor": extras["kl"].mean()}
        return {"policy_loss": policy_loss, "value_loss": value_loss, **figures}

    def agent(self) -> NetworkAgent:
        return self.target.agent()  # Its values are those of the transformed game.

    def _iteration_at(self, steps: int) -> float:
        """Each gets the same sum of learning rates, or the late ones would not converge."""
        return self.settings.iterations * self.progress.learnt_by(steps)

    def _log_anchor(self, *seen: Any) -> Tensor:
        """The regularisation policy fades from the last to the new one in half an iteration."""
        alpha = min(2 * (self._iteration_at(self.progress.steps) % 1), 1)
        new: Tensor = self.anchor.evaluate(*seen)[0].logits
        return new if alpha == 1 else self.last_anchor.evaluate(*seen)[0].logits.lerp(new, alpha)


def received(rollout: Rollout, paid: Floats) -> Floats:
    """For each decision, the seat's share of what its rivals pay from then until its next one."""
    games, seats = rollout.returns.shape
    game, end = rollout.trajectories // seats, rollout.times.max() + 1
    by_step = np.zeros((games, end + 1))
    np.add.at(by_step, (game, rollout.times + 1), paid)
    before = by_step.cumsum(axis=1)
    next_times = np.where(rollout.episode_ends, end, np.roll(rollout.times, -1))
    by_rivals: Floats = before[game, next_times] - before[game, rollout.times] - paid
    return by_rivals / max(seats - 1, 1)


def neurd_loss(policy: Categorical, q_values: Tensor, bound: float) -> Tensor:
    """Its gradient moves each logit by its action's advantage, unless that is out of bounds."""
    logits = centred_logits(policy)
    with torch.no_grad():
        advantages = q_values - (policy.probs * q_values).sum(dim=1, keepdim=True)
        is_free = playable(policy) & torch.where(advantages > 0, logits < bound, logits > -bound)
        forces = advantages.clamp(-_LARGEST_FORCE, _LARGEST_FORCE).where(is_free, 0)
    return -(logits * forces).sum(dim=1).mean()
