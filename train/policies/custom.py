"""A user's own subclass of MaskableActorCriticPolicy. It is exported whole, and runs on torch."""

from typing import Any

from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from runnerup.agents.policies.agent import Policy
from runnerup.base import checks
from runnerup.base.faults import blaming
from runnerup.base.importing import imported, with_classes_imported
from runnerup.envs.adapters import spaces
from runnerup.train.learner.seeding import undisturbed
from runnerup.train.policies.architecture import Architecture
from runnerup.train.policies.modules import TorchPolicy, arrays_of, load_arrays

_LONGEST_CAUSE = 300
_BAD_KEYWORDS = TypeError, AssertionError, RuntimeError


class Custom(Architecture):
    def for_sb3(self) -> tuple[type[MaskableActorCriticPolicy], dict[str, Any]]:
        policy = imported("policy", self.policy)
        if not (isinstance(policy, type) and issubclass(policy, MaskableActorCriticPolicy)):
            raise ValueError(
                f"the policy {self.policy} must be a subclass of MaskableActorCriticPolicy"
            )
        return policy, self._layers() | with_classes_imported(self.policy_kwargs)

    def export(self, module: MaskableActorCriticPolicy) -> TorchPolicy:
        """As loading does it, so that what a run evaluates is what it stores."""
        exported = self._untrained()
        exported.module.load_state_dict(module.state_dict())
        return exported

    def from_arrays(self, arrays: dict[str, Any]) -> TorchPolicy:
        exported = self._untrained()
        load_arrays(exported.module, arrays)
        return exported

    def initialise(self, module: MaskableActorCriticPolicy, trained: Policy) -> None:
        load_arrays(module, trained.arrays())

    def count_weights(self) -> int:
        return sum(array.size for array in arrays_of(self._untrained().module).values())

    def _untrained(self) -> TorchPolicy:
        policy, keywords = self.for_sb3()
        sizes = spaces.box(self.game.observation_layout), spaces.actions(self.game)
        try:
            with undisturbed(), blaming(lambda: f"making the policy {self.policy}", *_BAD_KEYWORDS):
                return TorchPolicy(policy(*sizes, lambda _: 1e-3, **keywords), keywords)
        except _BAD_KEYWORDS as error:
            hint = ". To fix one in the class, pass on **kwargs | {name: value}"
            raise ValueError(
                f"the policy {self.policy} can't be made with the keywords {', '.join(keywords)}: "
                + checks.shortened(str(error), _LONGEST_CAUSE)
                + hint * ("multiple values" in str(error))
            ) from error
