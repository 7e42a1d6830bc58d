"""Second Chance's `selfplay` with fewer or more placements to choose from than its own 32.

They are agents, such as `scripts.shortlists:of_12`. Its network scores each placement on its own.
"""

import dataclasses
import functools

from runnerup.agents.games.second_chance.lookahead import LOOKAHEAD
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.kinds import OverFeatures
from runnerup.agents.policies.network import Network
from runnerup.agents.policies.weights_file import shipped_agent
from runnerup.base.arrays import Bools, Floats
from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True, eq=False)
class _Shortlisted(Network):
    placements: int

    def logits(self, game: Game, observations: Floats, masks: Bools) -> Floats:
        features = dataclasses.replace(LOOKAHEAD, groups=self.placements)
        return OverFeatures(features).logits(self._run, game, observations)


def _agent(placements: int, game: Game) -> NetworkAgent:
    network = shipped_agent("selfplay", game).network
    assert isinstance(network, Network)
    return NetworkAgent(_Shortlisted(network.policy, network.layers, placements), greedy=True)


of_12, of_128 = functools.partial(_agent, 12), functools.partial(_agent, 128)
