"""Users' code that misbehaves, each in one way."""

import sys

import numpy as np
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy


class Sound:
    def __init__(self, game):
        pass

    def act(self, view):
        return view.masks.argmax(axis=1)


class ExitsAtOnce(Sound):
    def __init__(self, game):
        sys.exit(0)


class Raises(Sound):
    def act(self, view):
        raise ValueError("no idea")


class Illegal(Sound):
    def act(self, view):
        return view.masks.argmin(axis=1)


class OldSeeds(Sound):
    def reseed(self, seed):
        np.random.RandomState(seed)


class ExitingPolicy(MaskableActorCriticPolicy):
    def forward(self, obs, *args, **kwargs):
        return sys.exit(0) if len(obs) == 16 else super().forward(obs, *args, **kwargs)


class RaisingAlgorithm(MaskablePPO):
    def train(self):
        raise KeyError("loss")
