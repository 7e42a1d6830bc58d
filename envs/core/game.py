"""A game with its options fixed: the maker of states and batches."""

import copy
import functools
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any, ClassVar, Self

import numpy as np
import psutil

from runnerup.base import checks
from runnerup.base.arrays import Floats, Json, Records, Words
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.layout import Layout
from runnerup.envs.core.state import State
from runnerup.envs.kernels.engine import engine_for
from runnerup.envs.kernels.streams import Purpose, derive_seeds, given_or_fresh

MAX_BATCH_SIZE = 2**20


class Game(ABC):
    """Made by `runnerup.make_game`. It never changes, so states and threads can share it.

    Attributes:
        name: as `runnerup.games()` gives it. `title` and `summary` are for people.
        version: the `-v0` of the environment ids.
        player_counts: the values that `num_players` may take.
        num_players: the seats, which count from 0.
        num_actions: all actions, legal or not. The last is `wait_action`.
        observation_size: the length of what a seat observes.
        observation_layout: the fields of that vector; `state_layout` has the global state's.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    version: ClassVar[int]
    player_counts: ClassVar[range]
    _rules: ModuleType
    _observe: ModuleType

    def __init__(self, options: Json, num_moves: int) -> None:
        """`options` are checked and complete. `num_moves` counts every action but `wait`."""
        self._options = options
        self._engine = engine_for(self._rules, self._observe)
        self.num_players: int = options["num_players"]
        self.num_actions = num_moves + 1
        self.wait_action = num_moves

        self._setups = np.zeros(1, self._engine.setup_dtype)
        self._setup: Any = self._setups[0]
        self._setup.num_players = self.num_players
        self._setup.wait_action = self.wait_action
        self._fill_setup(self._setup)
        self.observation_layout: Layout = self._observe.observation_layout(self._setup)
        self.state_layout: Layout = self._observe.state_layout(self._setup)
        self.observation_size = self.observation_layout.size

    @property
    def options(self) -> Json:
        """All options, defaults included."""
        return copy.deepcopy(self._options)

    def new_state(self, seed: int | None = None) -> State:
        """The start of the game that `seed` deals; of a random one if there is no seed."""
        return State(self, self._new_tables(np.array([given_or_fresh(seed)], np.uint64)))

    def state_from(self, position: Mapping[str, Any], seed: int | None = None) -> State:
        """The state at `position`, with `seed` deciding all chance from there on."""
        tables = np.zeros(1, self._engine.table_dtype)
        tables["seed"] = given_or_fresh(seed)
        self._load_position(tables, position)
        return State(self, tables)

    def new_batch(
        self,
        size: int | None = None,
        seed: int | None = None,
        *,
        seeds: Sequence[int] | Words | None = None,
        auto_reset: bool = True,
    ) -> Batch:
        """`size` games derived from `seed`, or one game for each of `seeds`."""
        auto_reset = checks.flag("auto_reset", auto_reset)
        if seeds is None:
            size = self._checked_batch_size(size)
            row_seeds = derive_seeds(given_or_fresh(seed), Purpose.ROW, size)
        elif size is None and seed is None:
            row_seeds = _checked_seeds(seeds)
            self._checked_batch_size(len(row_seeds))
        else:
            raise ValueError("give either a batch size and a seed, or seeds, not both")
        return Batch(self, self._new_tables(row_seeds), auto_reset)

    def batch_from(self, states: Iterable[State]) -> Batch:
        """A batch of copies of `states`, whose finished rows wait."""
        if not isinstance(states, Iterable):
            raise ValueError(f"states must be a list, not {checks.shown(states)}")
        if isinstance(states, list | tuple) and states:
            self._checked_batch_size(len(states))
        rows = []
        for index, state in enumerate(itertools.islice(states, MAX_BATCH_SIZE + 1)):
            if not isinstance(state, State) or (state.game is not self and state.game != self):
                raise ValueError(f"states[{index}] is not a state of {self}: {checks.shown(state)}")
            rows.append(state._tables.tobytes())
        if not rows:
            raise ValueError("states is empty: the batch size must be at least 1")
        self._checked_batch_size(len(rows))
        tables = np.frombuffer(bytearray().join(rows), self._engine.table_dtype)
        return Batch(self, tables, auto_reset=False)

    def __setattr__(self, name: str, value: Any) -> None:
        # Arrays are sized by these, and kernels trust the sizes.
        if not name.startswith("_") and name in vars(self):
            raise AttributeError(f"a game's {name} can't be changed: make another with make_game")
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._options == other._options

    def __hash__(self) -> int:
        return hash((self.name, self.version, self.num_actions))

    def __repr__(self) -> str:
        options = ", ".join(f"{key}={checks.shown(value)}" for key, value in self._options.items())
        return f"{self.name}-v{self.version}({options})"

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._options), ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def _new_tables(self, seeds: Words) -> Records:
        tables = np.zeros(len(seeds), self._engine.table_dtype)
        self._engine.start(tables, self._setups, np.ones(len(seeds), np.bool_), seeds)
        return tables

    def _global_states(self, tables: Records) -> Floats:
        states = np.zeros((len(tables), self.state_layout.size), np.float32)
        self._engine.fill_global_states(tables, self._setups, states)
        return states

    @classmethod
    def _checked_players(cls, num_players: object) -> int:
        counts = cls.player_counts
        return checks.integer("num_players", num_players, counts[0], counts[-1])

    def _checked_batch_size(self, size: object, name: str = "batch size") -> int:
        """The system would grant more memory than it has, and then kill us for filling it."""
        rows = checks.integer(name, size, 1, MAX_BATCH_SIZE)
        a_seat = np.dtype(np.float32).itemsize * self.observation_size + self.num_actions
        needed = rows * (2 * self._engine.table_dtype.itemsize + self.num_players * a_seat)
        if needed > (memory := _memory()):
            raise ValueError(
                f"{name} is {rows}, which takes {needed / 2**30:.1f} GB in {self.name}, "
                f"but this machine has {memory / 2**30:.1f} GB of memory"
            )
        return rows

    def _checked_seat(self, seat: object) -> int:
        return checks.integer("seat", seat, 0, self.num_players - 1)

    def _num_contenders(self) -> int:
        """How many can win, dummies included."""
        return self.num_players

    def _options_with_decisions(self) -> Json:
        """If no seat ever has a choice under these options, the changes that would give it one."""
        return {}

    def _options_drawn_anew(self) -> list[str]:
        """The options that each game draws for itself, so that a policy learns all their values."""
        return []

    @abstractmethod
    def _fill_setup(self, setup: Any) -> None:
        """Write what the options fix."""

    @abstractmethod
    def _move_name(self, table: Any, seat: int, action: int) -> str:
        """The name of any action but `wait`, whether or not it is legal."""

    @abstractmethod
    def _load_position(self, tables: Records, position: object) -> None:
        """Check `position`, and write it to the one table, which is blank but for its seed."""

    @abstractmethod
    def _position(self, table: Any) -> Json:
        """All that `_load_position` needs to make this table again."""

    @abstractmethod
    def _scores(self, table: Any) -> list[int]:
        """Each seat's running score."""

    @abstractmethod
    def _result(self, table: Any) -> Json:
        """What the game adds to the winners and returns."""


def check_game(game: object) -> None:
    if not isinstance(game, Game):
        raise ValueError(f"game must come from make_game, not be {checks.shown(game)}")


@functools.cache
def _memory() -> int:
    return int(psutil.virtual_memory().total)


def _checked_seeds(seeds: object) -> Words:
    if isinstance(seeds, np.ndarray) and seeds.dtype == np.uint64 and seeds.ndim == 1:
        checks.integer("batch size", len(seeds), 1, MAX_BATCH_SIZE)
        return seeds.copy()
    entries = checks.items("seeds (the batch size)", seeds, 1, MAX_BATCH_SIZE)
    return np.array([checks.seed(seed, "each of seeds") for seed in entries], np.uint64)
