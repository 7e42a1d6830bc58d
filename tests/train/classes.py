"""A user's policies and algorithms, sound and not."""

import collections
import copy
import random

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import nn


class Noisy(MaskableActorCriticPolicy):
    """With a mode, a buffer of integers, and an optimiser that isn't Adam."""

    def __init__(self, *args, dropout=0.2, **kwargs):
        self.dropout = dropout
        super().__init__(*args, **kwargs, optimizer_class=torch.optim.RMSprop)

    def _build_mlp_extractor(self):
        super()._build_mlp_extractor()
        width = self.mlp_extractor.latent_dim_pi
        self.mlp_extractor.policy_net.extend([nn.BatchNorm1d(width), nn.Dropout(self.dropout)])


class Restless(MaskablePPO):
    """It keeps state of every kind, some of it made late, and draws from the global generators."""

    def train(self):
        if not hasattr(self, "anchor"):
            self.anchor = copy.deepcopy(self.policy)
            self.recent, self.best = collections.deque(maxlen=2), (-float("inf"), torch.ones(1))
        self.recent.append(np.float32(np.random.random() + random.random()))  # noqa: NPY002
        self.ent_coef = 0.9 * self.ent_coef + 0.01 * float(sum(self.recent) * self.best[1])
        super().train()
        for own, anchor in zip(self.policy.parameters(), self.anchor.parameters(), strict=True):
            own.data.lerp_(anchor.data, 0.1 * self._current_progress_remaining)
        self.best = max(self.best[0], self.ent_coef), self.best[1] * 1.1
        self.logger.record("train/ent_coef", torch.tensor(self.ent_coef))
        self.logger.record("train/note", "text")


class Tuner(MaskablePPO):
    """It learns a coefficient as SAC does, and changes the optimiser and what is frozen."""

    def _setup_model(self):
        super()._setup_model()
        self.learnt = [torch.zeros(1, requires_grad=True)]
        self.own_optimizer = torch.optim.Adam(self.learnt, lr=0.3)

    def train(self):
        self.ent_coef = float(self.learnt[0].detach().exp())
        super().train()
        self.own_optimizer.zero_grad()
        (self.learnt[0] * self.logger.name_to_value["train/value_loss"]).sum().backward()
        self.own_optimizer.step()
        self.policy.optimizer.param_groups[0]["weight_decay"] += 0.01
        if self._n_updates == self.n_epochs:
            self.policy.mlp_extractor.policy_net.requires_grad_(False)


class Buggy(MaskablePPO):
    def train(self):
        raise KeyError("my own bug")


class Hoarder(MaskablePPO):
    def train(self):
        self.generator = np.random.default_rng(0)
        self.clip_range = lambda _: 0.1


class Shrinking:
    def __init__(self):
        self.value = 0.2

    def __call__(self, _progress):
        self.value *= 0.5
        return self.value


class WithCallableSchedules(MaskablePPO):
    def _setup_model(self):
        super()._setup_model()
        calls = []
        self.clip_range, self.count = Shrinking(), lambda: calls.append(len(calls))
        self.harmless = lambda progress: self.ent_coef * progress

    def train(self):
        self.count()
        super().train()


class Excused(Hoarder):
    def _excluded_save_params(self):
        return [*super()._excluded_save_params(), "generator", "clip_range"]


class Aliasing(MaskablePPO):
    """It reaches its optimiser and a layer through attributes of its own, early and late."""

    def __init__(self, *args, decay=0.05, **kwargs):
        self.decay = decay
        super().__init__(*args, **kwargs)

    def _setup_model(self):
        super()._setup_model()
        self.group = self.policy.optimizer.param_groups[0]

    def train(self):
        if not self._n_updates:
            self.late = {"groups": [self.policy.optimizer.param_groups[0]]}
            self.head = self.policy.action_net
        self.group["weight_decay"] += self.decay
        self.late["groups"][0]["eps"] *= 10
        super().train()
        self.head.weight.data *= 0.9


class Recording(MaskablePPO):
    def train(self):
        super().train()
        self.logger.record("train/rate", self.policy.optimizer.param_groups[0]["lr"])


class ScheduledAtSetup(Recording):
    def _setup_model(self):
        super()._setup_model()
        self.lr_schedule = lambda remaining: 0.5 * remaining


class ScheduledByOverride(Recording):
    def _setup_lr_schedule(self):
        self.lr_schedule = lambda remaining: 0.5 * remaining


class ScheduledByMethod(Recording):
    def lr_schedule(self, remaining):
        return 0.5 * remaining


class OnlyForward(MaskableActorCriticPolicy):
    def forward(self, obs, *args, **kwargs):
        return super().forward(obs.flip(1), *args, **kwargs)


class Unregistered(MaskableActorCriticPolicy):
    """Its state_dict lacks a tensor that it plays by."""

    def _get_action_dist_from_latent(self, latent_pi):
        signs = vars(self).setdefault("signs", torch.randn(latent_pi.shape[1]).sign())
        return super()._get_action_dist_from_latent(latent_pi * signs)


class Fixed(MaskableActorCriticPolicy):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, net_arch=[4], **kwargs)
