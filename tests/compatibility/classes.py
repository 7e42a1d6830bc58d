"""A user's algorithm, which a stored run names."""

import copy

from sb3_contrib import MaskablePPO


class Anchored(MaskablePPO):
    def __init__(self, *args, pull=0.1, **kwargs):
        super().__init__(*args, **kwargs)
        self.pull, self.updates = pull, 0

    def train(self):
        if not self.updates:
            self.anchor = copy.deepcopy(self.policy)
        super().train()
        for own, anchor in zip(self.policy.parameters(), self.anchor.parameters(), strict=True):
            own.data.lerp_(anchor.data, self.pull)
        self.updates += 1
        self.logger.record("train/updates", self.updates)
