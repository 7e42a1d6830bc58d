"""The random games that the checks look at."""

import dataclasses
import functools
from collections.abc import Iterator

import numpy as np

from runnerup.base.arrays import Bools, Ints
from runnerup.envs.core import raw
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.display.scene import default_players
from runnerup.envs.core.game import Game
from runnerup.envs.core.records import Record
from runnerup.envs.core.state import State

_FEWEST_RECORDS, _STEPS_OF_EACH = 2, 8


@dataclasses.dataclass(frozen=True)
class Sample:
    game: Game
    games: int
    seed: int

    def steps(self, games: int | None = None) -> Iterator[tuple[Batch, Ints]]:
        """The batch before each step and after the last, with the actions that it is to play."""
        batch = self.game.new_batch(games or self.games, self.seed, auto_reset=False)
        while True:
            actions = batch.random_actions()
            yield batch, actions
            if batch.done.all():
                return
            batch.step(actions)

    @functools.cached_property
    def records(self) -> list[Record]:
        """Of about as many steps in all as there are games: more games, the shorter they are."""
        length = sum(1 for _ in self.steps(_FEWEST_RECORDS))
        count = max(self.games // length, _FEWEST_RECORDS)
        played = [(batch.seeds, actions) for batch, actions in self.steps(count)]
        by_row, players = np.stack([each for _, each in played], axis=1), default_players(self.game)
        return [
            Record.from_actions(self.game, seed, players, actions)
            for seed, actions in zip(played[0][0], by_row, strict=True)
        ]

    @functools.cached_property
    def states(self) -> list[State]:
        moments = [(record, step) for record in self.records for step in some_steps(record)]
        chosen = np.random.default_rng(self.seed).permutation(len(moments))[: self.games // 4 + 2]
        return [moments[index][0].state(moments[index][1]) for index in chosen]


def some_steps(record: Record, count: int = _STEPS_OF_EACH) -> list[int]:
    """The opening, where sealed moves are, and others up to the end."""
    spread = np.linspace(0, record.num_steps, count).round().astype(int).tolist()
    return sorted({*spread, *range(min(count // 2, record.num_steps))})


def require(condition: object, fault: str) -> None:
    if not condition:
        raise AssertionError(fault)


def require_of_rows(batch: Batch, holds: Bools | np.bool_, fault: str) -> None:
    """`holds` is [N], or [N, P] if `fault` speaks of a `{seat}`."""
    if not holds.all():
        row, *seat = np.argwhere(~holds)[0].tolist()
        state = batch.state(row)
        raise AssertionError(f"{fault.replace('{seat}', str(seat and seat[0]))}, {where(state)}")


def where(state: State) -> str:
    return f"after {raw.tables(state)['steps'][0]} steps of a game with seed {state.seed}"
