"""A game with its options fixed: the maker of states and batches."""

import copy
import functools
import inspect
import itertools
import json
from collections.abc import Iterable, Mapping, Sequence
from types import FunctionType
from typing import Any, ClassVar, Self

import numpy as np

from runnerup.base import checks
from runnerup.base.arrays import Floats, Json, Records, Words
from runnerup.base.importing import is_import_path
from runnerup.envs.core import positions
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.display import prompts
from runnerup.envs.core.display.parts import Display
from runnerup.envs.core.layout import Layout, for_each_seat, within_bounds
from runnerup.envs.core.spelling import refuse_misspelt
from runnerup.envs.core.state import State
from runnerup.envs.core.structure import Structure
from runnerup.envs.core.traits import Traits
from runnerup.envs.kernels.engine import engine_for
from runnerup.envs.kernels.masks import bytes_of_a_mask
from runnerup.envs.kernels.rules import Rules
from runnerup.envs.kernels.streams import Purpose, derive_seeds, given_or_fresh

MAX_BATCH_SIZE = 2**20
_MOST_MOVES = 2**20
# All that a subclass may define, with the type of each.
_HOOKS: dict[str, type] = {
    "name": str,
    "title": str,
    "summary": str,
    "version": int,
    "player_counts": range,
    "rules": Rules,
    "structure": Structure,
    "baselines": object,
    "display": object,
    "fill_setup": FunctionType,
    "move_name": FunctionType,
    "position_of": FunctionType,
    "load_position": FunctionType,
    "list_deals": FunctionType,
    "scores_of": FunctionType,
    "result_of": FunctionType,
}


class Game:
    """A game with its options fixed, as `make_game` gives it. It never changes.

    A game of your own is a subclass, whose `__init__` takes the options as keywords with defaults.
    The methods from `fill_setup` on are for it to override, if it wants to.

    Attributes:
        name: its name in `runnerup.games()`. `title` and `summary` are for people.
        version: it goes up whenever the rules, actions, observations or a seed's deals change.
        player_counts: the range of values that `num_players` may take.
        rules: its kernels, as a `Rules`.
        structure: its sets of entities, and what its moves point at, as a `Structure`.
        baselines: its heuristic, policy features, recipes and weights, as a `Baselines` or as the
            `module:name` of one.
        display: its words and pictures, as a `Display`, as the `module:name` of one, or as a list
            of the names of modules that define its parts.
        traits: its information, dynamics, returns and length, as a `Traits`.
        num_players: P, the number of seats, which count from 0.
        num_actions: A, the size of the action space. The last action is `wait_action`.
        observation_size: D, the length of a seat's observation.
        observation_layout: the fields of that vector; `state_layout` has the global state's.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str] = ""
    version: ClassVar[int] = 0
    player_counts: ClassVar[range]
    rules: ClassVar[Rules]
    structure: ClassVar[Structure] = Structure()
    baselines: ClassVar[object] = None
    display: ClassVar[Display | str | Sequence[str]] = Display()

    def __init_subclass__(cls) -> None:
        # What a parent has too is an override, and no slip.
        inherited = {name for base in cls.__bases__ for name in dir(base)} - _HOOKS.keys()
        own = {name: value for name, value in vars(cls).items() if name not in inherited}
        refuse_misspelt(f"the game {cls.__name__}", own, _HOOKS)
        if "name" in vars(cls) and "title" not in vars(cls):
            cls.title = cls.name

    def __init__(self, options: Json, num_moves: int, traits: Traits) -> None:
        """`options` are all of the subclass's keywords. `num_moves` leaves `wait` out."""
        if not (isinstance(self.display, Display | list | tuple) or is_import_path(self.display)):
            raise ValueError(
                f"{self.name}'s display must be a Display, the module:name of one or a list of "
                f"the names of modules, not {checks.shown(self.display)}"
            )
        if traits.information == "imperfect" and self.rules.redraw is None:
            raise ValueError(f"{self.name} has imperfect information, so its rules need redraw")
        # A worker or a file would make the game again without an option that was left out.
        checks.keys(f"{self.name}'s options", options, option_names(self))
        self.num_players = self._checked_players(options.get("num_players", self.player_counts[0]))
        self._options = _as_stored(options)
        self._engine = engine_for(self.rules)
        self.traits = traits
        self.wait_action = checks.integer("num_moves", num_moves, 1, _MOST_MOVES)
        self.num_actions = self.wait_action + 1

        self._setups = np.zeros(1, self._engine.setup_dtype)
        self._setup: Any = self._setups[0]
        self._setup.num_players = self.num_players
        self._setup.wait_action = self.wait_action
        self.fill_setup(self._setup)
        seen: Layout = self.rules.observation_layout(self._setup)
        self.observation_layout, self.observation_size = seen, seen.size
        own = self.rules.state_layout
        self.state_layout: Layout = (
            own(self._setup) if own else for_each_seat(seen, self.num_players)
        )

    @property
    def id(self) -> str:
        """The name and the version, such as `why_first-v0`."""
        return f"{self.name}-v{self.version}"

    @property
    def options(self) -> Json:
        """All options, defaults included."""
        return copy.deepcopy(self._options)

    def rules_text(self) -> str:
        """The rules in brief, in words, as for a language model."""
        return prompts.rules_text(self)

    def new_state(self, seed: int | None = None) -> State:
        """The initial `State` of the game that `seed` deals, or of a random one."""
        return State(self, self._new_tables(np.array([given_or_fresh(seed)], np.uint64)))

    def state_from(self, position: Mapping[str, Any], seed: int | None = None) -> State:
        """The state at `position`, with `seed` deciding all chance from there on."""
        tables = np.zeros(1, self._engine.table_dtype)
        tables["seed"] = given_or_fresh(seed)
        self.load_position(tables[0], self._setup, position)
        return State(self, tables)

    def new_batch(
        self,
        size: int | None = None,
        seed: int | None = None,
        *,
        seeds: Sequence[int] | Words | None = None,
        auto_reset: bool = True,
    ) -> Batch:
        """A `Batch` of `size` games derived from `seed`, or of one game for each of `seeds`."""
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

    def fill_setup(self, setup: Any) -> None:
        """Write what the options fix into the setup record."""

    def move_name(self, table: Any, setup: Any, seat: int, action: int) -> str:
        """The name of any action but `wait`, legal or not. Records hold it, so never change it."""
        return f"move {action}"

    def position_of(self, table: Any, setup: Any) -> Json:
        """All that `load_position` needs to make this table again; by default, its fields."""
        return positions.fields_of(table, self.num_players)

    def load_position(self, table: Any, setup: Any, position: Mapping[str, Any]) -> None:
        """Check `position`, and write it into a table that is zeros but for its seed.

        By default it checks that the fields are well formed, and that the seats can observe it.
        """
        positions.load_fields(table, self.num_players, position)
        try:
            self._check_playable(State(self, np.frombuffer(table, table.dtype)))
        except IndexError:
            raise ValueError("the position makes the rules index out of bounds") from None

    def list_deals(self, setup: Any) -> Iterable[tuple[Json, float]] | None:
        """If all chance is in the deal: each opening position, with its probability.

        OpenSpiel's exact algorithms need this. By default it is None.
        """
        return None

    def scores_of(self, table: Any, setup: Any) -> list[float]:
        """Each seat's running score, which the setting `shaping` uses; by default, its return."""
        scores: list[float] = table.returns[: self.num_players].tolist()
        return scores

    def result_of(self, table: Any, setup: Any) -> Json:
        """What `State.result` holds besides the winners and the returns."""
        return {}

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
        return f"{self.id}({options})"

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
        count = checks.integer("num_players", num_players, counts[0], counts[-1])
        if count not in counts:
            raise ValueError(f"num_players must be one of {list(counts)}, not {count}")
        return count

    def _checked_batch_size(self, size: object, name: str = "batch size") -> int:
        """The system would grant more memory than it has, and then kill us for filling it."""
        rows = checks.integer(name, size, 1, MAX_BATCH_SIZE)
        a_seat = np.dtype(np.float32).itemsize * self.observation_size
        a_seat += bytes_of_a_mask(self.num_actions) + 1  # And its flag in `to_act`.
        needed = rows * (2 * self._engine.table_dtype.itemsize + self.num_players * a_seat)
        if needed > (memory := _memory()):
            raise ValueError(
                f"{name} is {rows}, which takes {needed / 2**30:.1f} GB in {self.name}, "
                f"but this machine has {memory / 2**30:.1f} GB of memory"
            )
        return rows

    def _checked_seat(self, seat: object) -> int:
        return checks.integer("seat", seat, 0, self.num_players - 1)

    def _check_playable(self, state: State) -> None:
        """For a position that may have been checked for its form only."""
        is_over = bool(state._tables["done"][0])
        if state.done != is_over or not all(map(state.legal_actions, state.to_act)):
            raise ValueError("the position is not over, but a move is lacking")
        for seat in range(self.num_players):
            holds = within_bounds(self.observation_layout, state.observe(seat))
            for name, field in self.observation_layout.items():
                if not holds[field.slice].all():
                    raise ValueError(f"the position puts seat {seat}'s {name} out of its bounds")


def option_names(game: Game) -> list[str]:
    return [*inspect.signature(type(game)).parameters]


def require_game(game: object) -> None:
    if not isinstance(game, Game):
        raise ValueError(f"game must come from make_game, not be {checks.shown(game)}")


def _as_stored(options: Json) -> Json:
    """So that a game equals the one that a file names."""
    try:
        text = json.dumps(options, allow_nan=False, default=np.generic.item)
    except (TypeError, ValueError):
        raise ValueError(f"options must be JSON, not {checks.shown(options)}") from None
    stored: Json = json.loads(text)
    return stored


@functools.cache
def _memory() -> int:
    import psutil  # Here, to keep `import runnerup` quick.

    return int(psutil.virtual_memory().total)


def _checked_seeds(seeds: object) -> Words:
    if isinstance(seeds, np.ndarray) and seeds.dtype == np.uint64 and seeds.ndim == 1:
        checks.integer("batch size", len(seeds), 1, MAX_BATCH_SIZE)
        return seeds.copy()
    entries = checks.items("seeds (the batch size)", seeds, 1, MAX_BATCH_SIZE)
    return np.array([checks.seed(seed, "each of seeds") for seed in entries], np.uint64)
