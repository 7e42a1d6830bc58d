"""The loops that run any game's kernels over an array of tables.

A game supplies two modules of kernels, each of which sees one table:

    rules.Table, rules.Setup                     the records
    rules.start(table, setup)                    the table is all zeros but for its seed
    rules.must_act(table, seat)                  never asked of a finished game
    rules.mark_legal(table, setup, seat, mask)   only for a seat that must act; `mask` is clear
    rules.play(table, setup, actions)            one legal action a seat
    rules.redraw(table, setup, seat)             all that `seat` doesn't know, from the new seed
    observe.for_seat(table, setup, seat, out)    `out` is all zeros
    observe.for_critic(table, setup, out)
"""

import functools
from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

from runnerup.base.arrays import Bools, Floats, Ints, Records, Words
from runnerup.envs.kernels.compiling import entry_point, kernel
from runnerup.envs.kernels.streams import next_seed
from runnerup.envs.kernels.tables import record_dtype

_Function = TypeVar("_Function", bound=Callable[..., Any])


@kernel
def clear_rows(rows: Bools | Floats) -> None:
    for row in range(rows.shape[0]):
        for entry in range(rows.shape[1]):
            rows[row, entry] = 0


class Engine:
    """One game's loops. Those that take `where` leave the other rows alone."""

    def __init__(self, rules: ModuleType, observe: ModuleType) -> None:
        self.table_dtype = record_dtype(rules.Table)
        self.setup_dtype = record_dtype(rules.Setup)
        blank = np.zeros(1, self.table_dtype)

        # Numba caches a closure over modules, though not one over kernels. It files it by name.
        def loop(function: _Function) -> _Function:
            function.__qualname__ = f"{rules.__name__}.{function.__name__}_rows"
            return entry_point(function)

        @loop
        def start(tables: Records, setups: Records, where: Bools, seeds: Words) -> None:
            for row in range(len(tables)):
                if where[row]:
                    tables[row] = blank[0]
                    tables[row].seed = seeds[row]
                    rules.start(tables[row], setups[0])

        @loop
        def play(
            tables: Records,
            setups: Records,
            where: Bools,
            actions: Ints,
            rewards: Floats,
            ended: Bools,
        ) -> None:
            """`rewards` and `ended` start at zero."""
            for row in range(len(tables)):
                table = tables[row]
                if where[row] and not table.done:
                    for seat in range(rewards.shape[1]):
                        rewards[row, seat] -= table.returns[seat]
                    rules.play(table, setups[0], actions[row])
                    for seat in range(rewards.shape[1]):
                        rewards[row, seat] += table.returns[seat]
                    table.steps += 1
                    ended[row] = table.done

        @loop
        def retire(
            tables: Records,
            setups: Records,
            ended: Bools,
            restarts: bool,
            final: Records,
            unobserved: Bools,
            done: Bools,
        ) -> None:
            """Note where a game is over, keep those that just ended, and perhaps deal the next.

            It is one loop since each NumPy call would make threads queue for the interpreter.
            """
            for row in range(len(tables)):
                done[row] = tables[row].done
                if ended[row]:
                    final[row], unobserved[row] = tables[row], True
                if ended[row] and restarts:
                    tables[row] = blank[0]
                    tables[row].seed = next_seed(final[row].seed)
                    rules.start(tables[row], setups[0])

        @loop
        def fill_masks(
            tables: Records, setups: Records, where: Bools, masks: Bools, to_act: Bools
        ) -> None:
            setup = setups[0]
            for row in range(len(tables)):
                if where[row]:
                    table = tables[row]
                    clear_rows(masks[row])
                    for seat in range(masks.shape[1]):
                        mask = masks[row, seat]
                        to_act[row, seat] = not table.done and rules.must_act(table, seat)
                        if to_act[row, seat]:
                            rules.mark_legal(table, setup, seat, mask)
                        else:
                            mask[setup.wait_action] = True

        @loop
        def fill_observations(
            tables: Records, setups: Records, where: Bools, first_seat: int, observations: Floats
        ) -> None:
            """`observations[row, i]` is for seat `first_seat + i`."""
            for row in range(len(tables)):
                if where[row]:
                    clear_rows(observations[row])
                    for index in range(observations.shape[1]):
                        out = observations[row, index]
                        observe.for_seat(tables[row], setups[0], first_seat + index, out)

        @loop
        def fill_global_states(tables: Records, setups: Records, zeros: Floats) -> None:
            for row in range(len(tables)):
                observe.for_critic(tables[row], setups[0], zeros[row])

        @loop
        def redraw(tables: Records, setups: Records, seat: int, seeds: Words) -> None:
            for row in range(len(tables)):
                tables[row].seed = seeds[row]
                rules.redraw(tables[row], setups[0], seat)

        self.start = start
        self.play = play
        self.retire = retire
        self.fill_masks = fill_masks
        self.fill_observations = fill_observations
        self.fill_global_states = fill_global_states
        self.redraw = redraw


@functools.cache
def engine_for(rules: ModuleType, observe: ModuleType) -> Engine:
    return Engine(rules, observe)
