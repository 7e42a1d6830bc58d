"""Second Chance's `selfplay` with fewer or more placements to choose from than its own 32.

They are agents, such as `scripts.shortlists:of_12`. Its network scores each placement on its own.
"""

import dataclasses
import functools

from runnerup.agents.games.second_chance.lookahead import LOOKAHEAD
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.kinds import Kind, OverFeatures
from runnerup.agents.policies.layered import LayeredPolicy
from runnerup.agents.policies.weights_file import shipped_agent
from runnerup.envs.core.game import Game


@dataclasses.dataclass(frozen=True, eq=False, kw_only=True)
class _Shortlisted(LayeredPolicy):
    placements: int

    def _kind(self, game: Game) -> Kind:
        return OverFeatures(dataclasses.replace(LOOKAHEAD, groups=self.placements))


def _agent(placements: int, game: Game) -> NetworkAgent:
    network = shipped_agent("selfplay-v0", game).network
    assert isinstance(network, LayeredPolicy)
    shortlisted = _Shortlisted(network.policy, network.layers, placements=placements)
    return NetworkAgent(shortlisted, greedy=True)


of_12, of_128 = functools.partial(_agent, 12), functools.partial(_agent, 128)
