"""Our games and agents for other libraries. Only OpenSpiel is imported before it is needed."""

from runnerup.shims.libraries import for_rllib, for_tianshou, for_torchrl
from runnerup.shims.openspiel import from_openspiel_policy, to_openspiel, to_openspiel_policy

__all__ = [
    "for_rllib",
    "for_tianshou",
    "for_torchrl",
    "from_openspiel_policy",
    "to_openspiel",
    "to_openspiel_policy",
]
