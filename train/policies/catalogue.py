"""From a run's settings to its kind of policy."""

from runnerup.agents.policies.kinds import FLAT
from runnerup.base.importing import is_import_path
from runnerup.envs.core.game import Game
from runnerup.train.learner.league import PAST
from runnerup.train.policies.architecture import Architecture
from runnerup.train.policies.custom import Custom
from runnerup.train.policies.features import OverFeatures
from runnerup.train.policies.layered import Flat, Layered
from runnerup.train.settings import Settings

MOST_STORED_WEIGHTS = 240_000_000
_COPIES_OF_THE_WEIGHTS = 6  # The policy and the value function, each with Adam's two moments.


def architecture_for(game: Game, settings: Settings) -> Architecture:
    """It is refused if the run would write a checkpoint that is too large to resume from."""
    layered: type[Layered] = Flat if settings.policy == FLAT else OverFeatures
    kind: type[Architecture] = Custom if is_import_path(settings.policy) else layered
    architecture = kind(game, settings.policy, [*settings.hidden_layers], settings.policy_kwargs)
    weights = architecture.count_weights()
    copies = _COPIES_OF_THE_WEIGHTS + settings.snapshots * (PAST in settings.opponents)
    if weights * copies > MOST_STORED_WEIGHTS:
        raise ValueError(
            f"the policy has {weights:,} weights, and a checkpoint holds them {copies} times: "
            f"that is over the network size limit of {MOST_STORED_WEIGHTS:,}"
        )
    return architecture
