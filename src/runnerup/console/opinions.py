"""What an agent thinks of a position: its likeliest moves, and what it expects to earn."""

import dataclasses
import math
from collections.abc import Mapping

import numpy as np

from runnerup.agents.policies.agent import NetworkAgent, softmax
from runnerup.agents.search.over_heuristic import SearchAgent
from runnerup.agents.search.over_policy import PolicySearch
from runnerup.base.arrays import Floats, Json
from runnerup.envs.core import raw
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.player import Player
from runnerup.envs.core.records import Record
from runnerup.envs.core.state import State
from runnerup.envs.core.view import View

_MOST_MOVES, _LEAST_CHANCE = 5, 0.005


@dataclasses.dataclass(frozen=True)
class Move:
    name: str
    chance: float  # By a trained policy's softmax, even if it plays greedily; or after its search.
    value: float | None  # The seat's whole return after it, if search tried it.


@dataclasses.dataclass(frozen=True)
class Opinion:
    moves: list[Move]  # The likeliest first, and none if the agent gives no probabilities.
    value: float | None  # The seat's whole return, by the agent's critic.

    def lines(self) -> list[str]:
        width = max((len(move.name) for move in self.moves), default=0)
        lines = [
            f"  {move.name:{width}} {move.chance:4.0%}"
            + ("" if move.value is None else f"   return {move.value:.3f}")
            for move in self.moves
        ]
        critic = (
            [] if self.value is None else [f"  Its critic expects a return of {self.value:.3f}."]
        )
        return lines + critic


def opinion_of(player: Player, state: State, seat: int) -> Opinion:
    """From the seat's view alone. An agent with memory must be asked about each step in turn."""
    view, earned = state.view(seat), state.returns[seat]
    chances, values = _chances_and_values(player, view)
    if len(state.legal_actions(seat)) == 1:  # No critic has learnt these positions.
        return Opinion([], earned if state.done else None)
    shown = np.flatnonzero((chances >= _LEAST_CHANCE) | np.isfinite(values))
    ranked = shown[np.lexsort([-values[shown], -chances[shown]])][:_MOST_MOVES].tolist()
    moves = [
        Move(
            state.action_name(seat, action),
            float(chances[action]),
            _or_none(earned + values[action]),
        )
        for action in ranked
    ]
    policy = policy_of(player.agent)
    if isinstance(policy, NetworkAgent) and policy.has_critic:
        return Opinion(moves, earned + float(policy.values(view)[0]))
    return Opinion(moves, None)


def policy_of(agent: Agent) -> Agent:
    return agent.policy if isinstance(agent, PolicySearch) else agent


def opinions_along(record: Record, players: Mapping[int, Player], seat: int | None) -> list[Json]:
    """For each seat whose cards are shown, as the viewer takes them. Each tells of its hand."""
    moves = [*record.moves, {}]
    return [
        {
            "seat": each,
            "name": player.name,
            "steps": [
                dataclasses.asdict(opinion_of(player, state, each)) | {"played": played.get(each)}
                for state, played in zip(raw.states(record), moves, strict=True)
            ],
        }
        for each, player in players.items()
        if seat in (None, each)
    ]


def _chances_and_values(player: Player, view: View) -> tuple[Floats, Floats]:
    agent, unknown = player.agent, np.full(view.game.num_actions, np.nan)
    if isinstance(agent, PolicySearch | SearchAgent):
        found = agent.analyse(view)
        return found.improved[0], found.action_values[0]
    if isinstance(agent, NetworkAgent):
        return softmax(agent.logits(view))[0], unknown
    if not hasattr(agent, "probabilities"):  # Its move alone says nothing new, and may be costly.
        return np.zeros_like(unknown), unknown
    chances = player.probabilities(view)[0]
    player.act(view)  # Which is where it would take notes.
    return chances, unknown


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
