"""A game that remembers its moves, and the file that it is saved as."""

import copy
import json
from collections.abc import Mapping, Sequence
from typing import Self

from runnerup.base import checks
from runnerup.base.arrays import Ints, Json
from runnerup.base.paths import PathName, checked_path
from runnerup.base.writing import write_atomically
from runnerup.envs.core.display.scene import default_players
from runnerup.envs.core.game import Game, require_game
from runnerup.envs.core.provenance import identity_of
from runnerup.envs.core.recall import BEFORE_THE_GAME, next_key
from runnerup.envs.core.state import State

FORMAT_VERSION = 1
LONGEST_NAME = 1000
_MOST_STEPS = 100_000


class Record:
    """A game from its deal up to now: its seed, who sits where, and every step.

    Each step is played under the rules as it is added, so a record is never an illegal game.
    """

    def __init__(
        self, game: Game, seed: int | None = None, players: Sequence[str] | None = None
    ) -> None:
        require_game(game)
        self.game = game
        self.players = default_players(game) if players is None else _checked_names(game, players)
        self._states = [game.new_state(seed)]
        self._actions: list[dict[int, int]] = []

    @classmethod
    def from_actions(cls, game: Game, seed: int, players: Sequence[str], actions: Ints) -> Self:
        """The record of a batch's row. `actions` is [steps, P], and may wait on after the end."""
        record = cls(game, seed, players)
        shape = len(checks.items("actions", actions, 0, _MOST_STEPS)), game.num_players
        for step in checks.integer_array("actions", actions, shape):
            if not (record.done and (step == game.wait_action).all()):
                record.step(dict(enumerate(step.tolist())))
        return record

    @property
    def seed(self) -> int:
        """The seed of the game."""
        return self._states[0].seed

    @property
    def num_steps(self) -> int:
        """The number of steps that have been played."""
        return len(self._actions)

    @property
    def done(self) -> bool:
        """Whether the game is over."""
        return self._states[-1].done

    @property
    def moves(self) -> list[dict[int, str]]:
        """For each step, the name of the move of each seat that had to act."""
        return [
            {seat: state.action_name(seat, action) for seat, action in actions.items()}
            for state, actions in zip(self._states[:-1], self._actions, strict=True)
        ]

    def state(self, step: int | None = None) -> State:
        """A copy of the game after that many steps; by default, after all."""
        return self._states[self._checked_step(step)].copy()

    def information_state(self, seat: int, step: int | None = None) -> str:
        """The seat's information state after that many steps, as a key with perfect recall.

        It is the same in two games if, and only if, the seat has observed and played the same.
        """
        seat, (key, action) = self.game._checked_seat(seat), BEFORE_THE_GAME
        for index in range(self._checked_step(step) + 1):
            key = next_key(self.game, seat, key, action, self._states[index].observe(seat))
            if index < self.num_steps:
                action = self._actions[index].get(seat, self.game.wait_action)
        return key

    def step(self, actions: Mapping[int, int]) -> list[float]:
        """Play and remember one step, as `State.step` takes it."""
        state = self.state()
        acting = state.to_act
        rewards = state.step(actions)
        self._states.append(state)
        self._actions.append({seat: int(actions[seat]) for seat in acting})
        return rewards

    def copy(self) -> Self:
        """An independent record of the same game."""
        twin = copy.copy(self)
        twin.players, twin._actions = list(self.players), list(self._actions)
        twin._states = list(self._states)
        return twin

    def save(self, path: PathName) -> None:
        """Write the record as JSON, replacing any file at `path` and making its folder."""
        file = checked_path("a record's path", path)
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, _one_step_a_line(self._content()).encode())

    def __repr__(self) -> str:
        return f"<Record of {self.game.name}: seed {self.seed}, {self.num_steps} steps>"

    def _checked_step(self, step: object) -> int:
        return self.num_steps if step is None else checks.integer("step", step, 0, self.num_steps)

    def _content(self) -> Json:
        return {
            "format_version": FORMAT_VERSION,
            **identity_of(self.game),
            "seed": self.seed,
            "players": self.players,
            "moves": self.moves,
            **({"result": self._states[-1].result()} if self.done else {}),
        }


def _checked_names(game: Game, players: object) -> list[str]:
    names = checks.items("players", players, game.num_players)
    for seat, name in enumerate(names):
        if not isinstance(name, str) or len(name) > LONGEST_NAME:
            raise ValueError(
                f"players[{seat}] must be a name of at most {LONGEST_NAME} characters, "
                f"not {checks.shown(name)}"
            )
    return names


def _one_step_a_line(content: Json) -> str:
    spelled = {key: json.dumps(value) for key, value in content.items()}
    steps = ",".join(f"\n    {json.dumps(step)}" for step in content["moves"])
    spelled["moves"] = f"[{steps}\n  ]"
    entries = ",\n".join(f'  "{key}": {value}' for key, value in spelled.items())
    return f"{{\n{entries}\n}}\n"
