"""PettingZoo's parallel interface."""

from collections.abc import Mapping
from typing import Any

from pettingzoo import ParallelEnv as PettingZooParallelEnv

from runnerup.base import checks
from runnerup.envs.adapters.multi_seat import MultiSeat
from runnerup.envs.core import raw
from runnerup.envs.core.state import State

_ByAgent = dict[str, dict[str, Any]]


class ParallelEnv(MultiSeat, PettingZooParallelEnv[str, dict[str, Any], int]):
    """Every agent stays until the end. An idle one plays `wait`, or is left out of the actions."""

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_ByAgent, _ByAgent]:
        self._start_game(seed, options)
        state = self.game_state
        return self._observations(state), self._infos(state, [False] * self.game.num_players)

    def step(
        self, actions: Mapping[str, int]
    ) -> tuple[_ByAgent, dict[str, float], dict[str, bool], dict[str, bool], _ByAgent]:
        state = self._game_in_progress()
        chosen = self._actions_by_seat(state, actions)
        substituted = [
            not raw.padded_masks(state)[0, seat, action] for seat, action in enumerate(chosen)
        ]
        for seat, illegal in enumerate(substituted):
            if illegal:
                chosen[seat] = self._referee.replace(state, seat, chosen[seat])

        rewards, truncated = self._play(state, chosen)
        if state.done or truncated:
            self.agents = []
        return (
            self._observations(state),
            dict(zip(self.possible_agents, rewards, strict=True)),
            dict.fromkeys(self.possible_agents, state.done),
            dict.fromkeys(self.possible_agents, truncated),
            self._infos(state, substituted),
        )

    def _observations(self, state: State) -> _ByAgent:
        return {agent: self._observation(state, seat) for agent, seat in self._seats.items()}

    def _actions_by_seat(self, state: State, actions: Mapping[str, int]) -> list[int]:
        if not isinstance(actions, Mapping):
            raise ValueError(f"actions must map agents to actions, not {checks.shown(actions)}")
        chosen = [self.game.wait_action] * self.game.num_players
        for agent, action in actions.items():
            seat = self._seat_of(agent)
            chosen[seat] = raw.checked_action(state, seat, action)
        for seat in state.to_act:
            if self.possible_agents[seat] not in actions:
                raise ValueError(f"{self.possible_agents[seat]} must act, but has no action")
        return chosen
