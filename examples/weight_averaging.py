"""PPO that ends with a moving average of its weights. It is one arm of the ablation in the results.

runnerup train why_first --set algorithm=examples.weight_averaging:AveragingPPO
"""

import copy

from sb3_contrib import MaskablePPO

RATE = 0.05  # For each rollout.


class AveragingPPO(MaskablePPO):
    def _setup_model(self) -> None:
        super()._setup_model()
        self.average = copy.deepcopy(self.policy).requires_grad_(False)

    def train(self) -> None:
        if not self._n_updates:  # Only now has the policy the weights of `init`.
            self.average.load_state_dict(self.policy.state_dict())
        super().train()
        for slow, fast in zip(self.average.parameters(), self.policy.parameters(), strict=True):
            slow.lerp_(fast.detach(), RATE)
        if self._current_progress_remaining == 0:
            self.policy.load_state_dict(self.average.state_dict())
