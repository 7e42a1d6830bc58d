"""sb3-contrib's MaskablePPO, or a user's subclass of it, as a learner."""

from typing import Any

import numpy as np
import torch

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.base import checks
from runnerup.train.learners.divergence import as_divergence
from runnerup.train.learners.learner import Learner
from runnerup.train.learners.ppo.attributes import Attributes
from runnerup.train.learners.ppo.buffer import DecisionBuffer
from runnerup.train.learners.ppo.magnet import MagnetPPO
from runnerup.train.learners.ppo.model import new_model
from runnerup.train.learners.ppo.optimizers import check_state, load_optimizer
from runnerup.train.learners.ppo.policies import check_policy, network_of
from runnerup.train.learners.ppo.schedules import ent_decay_at, learning_rate_at, magnet_rate_at
from runnerup.train.learners.ppo.settings import PPOSettings
from runnerup.train.learners.ppo.updates import dagger_update, ppo_update
from runnerup.train.networks.features import FeatureNetwork
from runnerup.train.networks.modules import load_arrays
from runnerup.train.play.decisions import Decisions
from runnerup.train.play.rollout import Rollout


class PPO(Learner):
    Settings = PPOSettings
    settings: PPOSettings
    takes = "teacher", "player_counts", "workers"

    def setup(self) -> None:
        self.model = new_model(self.game, self.settings)
        self._attributes = Attributes(self.model, self.settings.algorithm)
        check_policy(self.game, self.settings, self.model.policy)
        self._network = self._adopt(network_of(self.game, self.settings, self.model.policy))

    def act(self, decisions: Decisions) -> tuple[Any, dict[str, Any]]:
        policy, observations = self.model.policy, self._network.tensor(decisions.observations)
        if policy.training:
            policy.set_training_mode(False)
        groups = {}  # They are kept for the update. A user's algorithm may want observations.
        if isinstance(self._network, FeatureNetwork) and not self.settings.algorithm:
            groups = self._network.read(observations)._asdict()
        answer = policy(groups or observations, action_masks=decisions.masks)
        actions, values, log_probs = (part.reshape(-1) for part in answer)
        return actions, {"values": values, "log_probs": log_probs, **groups}

    def update(self, rollout: Rollout) -> dict[str, Any]:
        model, progress = self.model, self.progress
        rng = np.random.default_rng([progress.seed, 1])  # The league's draws have the seed itself.
        model.rollout_buffer = DecisionBuffer(rollout, model, rng)
        model.num_timesteps = progress.steps + rollout.steps
        remaining = max(1 - model.num_timesteps / progress.planned_steps, 0)
        model._current_progress_remaining = remaining  # noqa: SLF001
        learning_rate = learning_rate_at(self.settings, progress)
        if isinstance(model, MagnetPPO) and self.settings.magnet_travel:
            model.magnet_rate = magnet_rate_at(self.settings, progress, rollout.steps)
        if rollout.teacher_actions is None:
            figures = ppo_update(model, learning_rate, ent_decay_at(self.settings, progress))
        else:
            figures = dagger_update(model, learning_rate)
        with as_divergence():
            check_state(model.policy.optimizer, model.policy.optimizer.state_dict()["state"])
        return figures

    def agent(self) -> NetworkAgent:
        network = network_of(self.game, self.settings, self.model.policy)  # As it is by now.
        network.objective = self._network.objective
        return network.agent(critic=True)

    def state_dict(self) -> dict[str, Any]:
        return {
            "policy": self.model.policy.state_dict(),
            "optimizer": self.model.policy.optimizer.state_dict(),
            **self._attributes.state_dict(),
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        policy = self.model.policy
        checks.keys("the learner", state, ["policy", "optimizer", "attributes", "unsaved"])
        tensors = checks.mapping("the policy", state["policy"])
        load_arrays(policy, {n: torch.as_tensor(t).numpy(force=True) for n, t in tensors.items()})
        load_optimizer(policy.optimizer, not self.settings.algorithm, state["optimizer"])
        self._attributes.load_state_dict(state)
        self.model.num_timesteps = self.progress.steps

    def check_resumable(self) -> None:
        self._attributes.refuse_unsaved()
