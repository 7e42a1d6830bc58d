"""PettingZoo's AEC interface."""

from collections.abc import Iterator
from typing import Any

from pettingzoo import AECEnv
from pettingzoo.utils.env import AECIterable

from runnerup.base import checks
from runnerup.envs.adapters.multi_seat import MultiSeat
from runnerup.envs.core import raw
from runnerup.envs.core.state import State


class AecEnv(MultiSeat, AECEnv[str, dict[str, Any], int | None]):
    """Asks the seats that must act, in ascending order, and plays the step after the last one.

    Until then their choices stay here and not in the game, so no observation can show them.
    """

    _calls = 0  # Of `reset` and `step`.

    def agent_iter(self, max_iter: int = 2**63) -> "_Turns":
        self.game_state  # noqa: B018 (it raises before the first reset)
        return _Turns(self, max_iter)  # type: ignore[no-untyped-call]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._calls += 1
        self._start_game(seed, options)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._substituted = [False] * self.game.num_players
        self._open_step(self.game_state)

    def observe(self, agent: str) -> dict[str, Any]:
        return self._observation(self.game_state, self._seat_of(agent))

    def step(self, action: int | None) -> None:
        self._calls += 1
        state, agent = self._game_in_progress(), self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._retire(agent, action)
            return

        seat = self._seats[agent]
        chosen = raw.checked_action(state, seat, action)
        illegal = not raw.padded_masks(state)[0, seat, chosen]
        self._chosen[seat] = self._referee.replace(state, seat, chosen) if illegal else chosen
        if illegal != self._substituted[seat]:
            self._substituted[seat] = illegal
            self.infos[agent] = {"action_mask": self._mask(state, seat), "illegal_action": illegal}
        self._cumulative_rewards[agent] = 0.0

        if self._still_to_ask:
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self.agent_selection = self.possible_agents[self._still_to_ask.pop()]
        else:
            self._close_step(state)

    def _open_step(self, state: State) -> None:
        self.infos = self._infos(state, self._substituted)
        self._chosen = [self.game.wait_action] * self.game.num_players
        self._still_to_ask = state.to_act[::-1]
        self.agent_selection = self.possible_agents[0 if state.done else self._still_to_ask.pop()]

    def _close_step(self, state: State) -> None:
        rewards, truncated = self._play(state, self._chosen)
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        if any(rewards):
            self._accumulate_rewards()
        if state.done or truncated:
            self.terminations = dict.fromkeys(self.agents, state.done)
            self.truncations = dict.fromkeys(self.agents, truncated)
        self._open_step(state)

    def _retire(self, agent: str, action: int | None) -> None:
        """All agents end together, and each then takes one last step to see its reward."""
        if action is not None:
            raise ValueError(
                f"the game is over, so the action must be None, not {checks.shown(action)}"
            )
        self.agents.remove(agent)
        del self.terminations[agent], self.truncations[agent], self.infos[agent]
        del self._cumulative_rewards[agent]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self.agent_selection = self.agents[0] if self.agents else agent


class _Turns(AECIterable[str, dict[str, Any], int | None]):
    def __iter__(self) -> Iterator[str]:  # type: ignore[override]
        calls = None
        for agent in super().__iter__():
            if calls == (calls := self.env._calls):  # noqa: SLF001
                raise ValueError("a loop over agent_iter() must call step() each time round")
            yield agent
