"""PPO with a GRU, trained by backpropagation through whole games.

The GRU reads each of a seat's decisions, and the actor and the critic read its memory. With
`centralised_critic` the critic also reads the global state, as in MAPPO.
"""

from collections import defaultdict
from typing import Annotated, Any

import numpy as np
import torch
from torch import Tensor

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.base.arrays import Ints
from runnerup.base.importing import is_import_path
from runnerup.base.validation import Between
from runnerup.envs.core.game import Game
from runnerup.train import settings as shared
from runnerup.train.learners.descent import Descent
from runnerup.train.learners.learner import Learner
from runnerup.train.learners.losses import clipped_surrogate
from runnerup.train.networks.network import over_legal
from runnerup.train.networks.recurrent import RecurrentNetwork
from runnerup.train.play.advantages import compute_gae
from runnerup.train.play.decisions import Decisions
from runnerup.train.play.rollout import Rollout
from runnerup.train.settings import BatchSize, Epochs, Share, Weight, setting


class RecurrentPPO(Learner):
    class Settings(shared.Settings):
        memory_size: Annotated[int, Between(0, 4096)] = setting(32, "the GRU's width; 0 for none")
        centralised_critic: bool = setting(
            False, "the critic also reads the global state, and so is not exported"
        )
        learning_rate: Share = setting(3e-3, "Adam's, at the start; it falls linearly to 0")
        batch_size: BatchSize = setting(
            1024, "about how many decisions a minibatch has, in whole trajectories"
        )
        n_epochs: Epochs = setting(1, "the passes over each rollout")
        ent_coef: Weight = setting(0.03, "the weight of the entropy bonus")
        vf_coef: Weight = setting(1.0, "the weight of the value loss")
        clip_range: Weight = setting(0.2, "PPO's clipping range")
        gae_lambda: Share = setting(0.7, "GAE's lambda")
        max_grad_norm: Weight = setting(0.5, "each minibatch's gradient is clipped to this norm")
        nash_conv: bool = setting(False, "the exact solver takes no agent that has memory")

        def check(self, game: Game) -> None:
            if is_import_path(self.policy):
                raise ValueError(
                    "recurrent_ppo takes flat, entities or a game's features as policy"
                )
            if self.nash_conv and self.memory_size:
                raise ValueError("nash_conv needs an agent with no memory, so memory_size=0")

    settings: Settings
    saved = "network", "optimizer"
    takes = ("workers",)

    def setup(self) -> None:
        settings = self.settings
        self.global_states = settings.centralised_critic
        sizes = [*settings.hidden_layers], settings.memory_size
        self.network = self._adopt(
            RecurrentNetwork(self.game, settings.policy, *sizes, self.global_states)
        )
        self.optimizer = Descent(self.network, max_grad_norm=settings.max_grad_norm)
        trajectories = settings.games_per_rollout * self.game.num_players
        self._memory = torch.zeros(trajectories, settings.memory_size, device=self.device)

    def act(self, decisions: Decisions) -> tuple[Any, dict[str, Any]]:
        self._memory[decisions.trajectories[decisions.episode_starts]] = 0
        one_step = np.ones((len(decisions.trajectories), 1), np.bool_)
        policy, values, self._memory[decisions.trajectories] = self._evaluate(
            decisions, slice(None), one_step, self._memory[decisions.trajectories]
        )
        actions = policy.sample()
        return actions, {"log_probs": policy.log_prob(actions), "values": values}

    def update(self, rollout: Rollout) -> dict[str, float]:
        settings, values = self.settings, rollout.extras["values"]
        learning_rate = settings.learning_rate * (1 - self.progress.fraction)
        advantages = compute_gae(
            rollout.rewards, values, rollout.episode_starts, gae_lambda=settings.gae_lambda
        )
        targets = values + advantages
        advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
        rows = rollout.padded(np.arange(len(rollout)))
        steps = rollout.padded(np.ones(len(rollout), np.bool_))
        most = min(self.workers.gathered(len(rows)))
        minibatches = np.clip(round(rollout.steps / settings.batch_size), 1, most)

        figures = defaultdict(list)
        for _ in range(settings.n_epochs):
            for chosen in np.array_split(torch.randperm(len(rows)).numpy(), minibatches):
                at = rows[chosen][steps[chosen]]
                blank = self._memory.new_zeros(len(chosen), settings.memory_size)
                policy, estimates, _ = self._evaluate(rollout, at, steps[chosen], blank)
                actions, old_log_probs, advantage, target = (
                    self.network.tensor(each[at])
                    for each in (rollout.actions, rollout.extras["log_probs"], advantages, targets)
                )
                ratio = (policy.log_prob(actions) - old_log_probs).exp()
                policy_loss = -clipped_surrogate(ratio, advantage, settings.clip_range)
                value_loss = (estimates - target).square().mean()
                entropy = policy.entropy().mean()
                loss = policy_loss + settings.vf_coef * value_loss - settings.ent_coef * entropy

                self.optimizer.step(loss, learning_rate)
                figures["policy_gradient_loss"].append(policy_loss.item())
                figures["value_loss"].append(value_loss.item())
                figures["entropy"].append(entropy.item())
        return {name: float(np.mean(each)) for name, each in figures.items()}

    def agent(self) -> NetworkAgent:
        return self.network.agent(critic=True)

    def _evaluate(
        self, source: Decisions | Rollout, at: Ints | slice, steps: Any, memory: Tensor
    ) -> tuple[Any, Tensor, Tensor]:
        tensor = self.network.tensor
        states = None if source.global_states is None else tensor(source.global_states[at])
        observations, masks = tensor(source.observations[at]), tensor(source.masks[at])
        logits, values, memory = self.network(observations, masks, states, tensor(steps), memory)
        return over_legal(logits, masks), values, memory
