"""What PettingZoo's two interfaces have in common."""

from typing import Any

import numpy as np
from gymnasium.spaces import Space

from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints
from runnerup.base.paths import PathName
from runnerup.envs.adapters import spaces
from runnerup.envs.adapters.referee import Referee
from runnerup.envs.adapters.reset_options import checked_reset_options
from runnerup.envs.adapters.seeding import Seeding
from runnerup.envs.adapters.spectator import Spectator
from runnerup.envs.core import raw
from runnerup.envs.core.display.scene import default_players
from runnerup.envs.core.game import Game
from runnerup.envs.core.records import Record
from runnerup.envs.core.state import State
from runnerup.envs.kernels.streams import Purpose, derive_seed

_MOST_CYCLES = 2**63 - 1
_FROM_THE_CHECKER = "options"  # PettingZoo's API tests pass this key to `reset`.


class MultiSeat:
    """One game at a time, with an agent named `player_<seat>` in each seat."""

    def __init__(
        self,
        game: Game,
        *,
        illegal: str = "substitute",
        max_cycles: int | None = None,
        render_mode: str | None = None,
        render_seat: int | str | None = None,
        record: bool | PathName = False,
    ) -> None:
        self._spectator = Spectator(game, render_mode, render_seat, record)
        self.game = game
        self.render_mode = render_mode
        self.max_cycles = max_cycles
        self.metadata: dict[str, Any] = self._spectator.metadata
        self.metadata |= {
            "name": f"{game.name}_v{game.version}",
            # PettingZoo's converter needs every agent to move in every cycle. Ours is native.
            "is_parallelizable": False,
        }
        self.possible_agents = default_players(game)
        self.agents: list[str] = []
        self.observation_spaces: dict[str, Space[Any]] = {
            agent: spaces.observation_with_mask(game) for agent in self.possible_agents
        }
        self.action_spaces: dict[str, Space[Any]] = {
            agent: spaces.actions(game) for agent in self.possible_agents
        }
        self.state_space = spaces.box(game.state_layout)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._referee = Referee(illegal)
        self._state: State | None = None
        self._seeding = Seeding()
        self._cycles = 0

    @property
    def max_cycles(self) -> int | None:
        """After this many of the game's steps it is truncated; never, if None."""
        return self._max_cycles

    @max_cycles.setter
    def max_cycles(self, cycles: int | None) -> None:
        self._max_cycles = (
            None if cycles is None else checks.integer("max_cycles", cycles, 1, _MOST_CYCLES)
        )

    @property
    def game_state(self) -> State:
        """The game itself, hidden cards included."""
        if self._state is None:
            raise ValueError("there is no game yet: call reset() first")
        return self._state

    @property
    def game_record(self) -> Record:
        """A copy of the game's record so far, where one is kept."""
        return self._spectator.record()

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[self.possible_agents[self._seat_of(agent)]]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[self.possible_agents[self._seat_of(agent)]]

    def state(self) -> Floats:
        return self.game_state.global_state()

    def render(self) -> Any:
        return self._spectator.render()

    def close(self) -> None:
        self._spectator.close()

    def _start_game(self, seed: int | None, options: object) -> None:
        checked_reset_options(self.game, options, [_FROM_THE_CHECKER])
        if seed is None and self._state is not None:
            last = self._state.seed ^ self._seeding.salt()
            self._state = self.game.new_state(derive_seed(last, Purpose.NEXT_GAME))
        else:
            self._state, self._seeding = self.game.new_state(seed), Seeding(seed is not None)
        self._cycles = 0
        self.agents = list(self.possible_agents)
        if self._spectator.is_on:
            self._spectator.begin(0, self._state.seed, self.possible_agents)

    def _game_in_progress(self) -> State:
        state = self.game_state
        if not self.agents:
            raise ValueError("the game is over: call reset()")
        return state

    def _play(self, state: State, actions: list[int]) -> tuple[list[float], bool]:
        """The rewards, and whether the game is now truncated."""
        if self._spectator.is_on and raw.tables(state)["steps"][0] != self._cycles:
            raise ValueError("game_state was stepped directly, so the game's record has a gap")
        rewards = raw.play_legal(state, actions)
        self._cycles += 1
        out_of_cycles = self._max_cycles is not None and self._cycles >= self._max_cycles
        if self._spectator.is_on:
            self._spectator.note(0, actions, is_truncated=out_of_cycles)
        return rewards, out_of_cycles and not state.done

    def _seat_of(self, agent: str) -> int:
        if not isinstance(agent, str) or agent not in self._seats:
            raise checks.unknown("agent", agent, self._seats)
        return self._seats[agent]

    def _mask(self, state: State, seat: int) -> Ints:
        return raw.padded_masks(state)[0, seat, : self.game.num_actions].astype(np.int8)

    def _observation(self, state: State, seat: int) -> dict[str, Any]:
        return {"observation": raw.observe(state, seat), "action_mask": self._mask(state, seat)}

    def _infos(self, state: State, substituted: list[bool]) -> dict[str, dict[str, Any]]:
        return {
            agent: {"action_mask": self._mask(state, seat), "illegal_action": substituted[seat]}
            for agent, seat in self._seats.items()
        }
