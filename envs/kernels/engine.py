"""The loops that run any game's kernels over an array of tables."""

import functools
from typing import Any

import numpy as np

from runnerup.base.arrays import Bools, Floats, Ints, Records, Words
from runnerup.envs.kernels.compiling import disjoint_entry_point, entry_point, fast_kernel
from runnerup.envs.kernels.masks import pack_all
from runnerup.envs.kernels.rules import Rules
from runnerup.envs.kernels.streams import next_seed
from runnerup.envs.kernels.tables import EmptyRecord, record_dtype
from runnerup.envs.kernels.vectors import clear_bytes, lowest_bit, prefetch_next


@fast_kernel
def _redraw_nothing(table: Any, setup: Any, seat: int) -> None:
    """With no secrets, the new seed is all that a determinization needs."""


@fast_kernel
def _infer_nothing(table: Any, setup: Any, seat: int, belief: Any) -> None:
    pass


class Engine:
    """One game's loops. Those that take `where` leave the other rows alone."""

    def __init__(self, rules: Rules) -> None:
        self.table_dtype = record_dtype(rules.table)
        self.setup_dtype = record_dtype(rules.setup)
        start_one, play_one, for_seat = rules.start, rules.play, rules.for_seat
        must_act, mark_legal = rules.must_act, rules.mark_legal
        self.belief_dtype = record_dtype(rules.belief or EmptyRecord)
        infer, own_redraw = rules.infer or _infer_nothing, rules.redraw or _redraw_nothing

        @fast_kernel
        def redraw_with_no_belief(table: Any, setup: Any, seat: int, belief: Any) -> None:
            own_redraw(table, setup, seat)

        redraw_one = rules.redraw if rules.infer and rules.redraw else redraw_with_no_belief

        @fast_kernel
        def for_all_seats(table: Any, setup: Any, out: Floats) -> None:
            size = len(out) // setup.num_players
            for seat in range(setup.num_players):
                for_seat(table, setup, seat, out[seat * size : (seat + 1) * size])

        for_critic = rules.for_critic or for_all_seats

        @fast_kernel
        def start_row(tables: Records, setup: Any, row: int, seed: np.uint64) -> None:
            clear_bytes(tables[row : row + 1])
            tables[row].seed = seed
            start_one(tables[row], setup)

        @fast_kernel
        def play_row(table: Any, setup: Any, actions: Ints, rewards: Floats) -> None:
            for seat in range(len(rewards)):
                rewards[seat] -= table.returns[seat]
            play_one(table, setup, actions)
            for seat in range(len(rewards)):
                rewards[seat] += table.returns[seat]
            table.steps += 1

        @fast_kernel
        def mask_row(table: Any, setup: Any, masks: Bools, to_act: Bools) -> None:
            """It goes through a bit set of the acting seats, since a branch on each mispredicts."""
            acting = 0
            clear_bytes(masks)
            for seat in range(len(masks)):
                to_act[seat] = not table.done and must_act(table, seat)
                masks[seat, setup.wait_action] = not to_act[seat]
                acting |= int(to_act[seat]) << seat
            while acting:
                seat, acting = lowest_bit(acting), acting & (acting - 1)
                mark_legal(table, setup, seat, masks[seat])

        @fast_kernel
        def observe_row(table: Any, setup: Any, first_seat: int, observations: Floats) -> None:
            for index in range(len(observations)):
                out = observations[index]
                clear_bytes(out)
                for_seat(table, setup, first_seat + index, out)

        @entry_point
        def start(tables: Records, setups: Records, where: Bools, seeds: Words) -> None:
            for row in range(len(tables)):
                if where[row]:
                    start_row(tables, setups[0], row, seeds[row])

        @entry_point
        def play(
            tables: Records, setups: Records, where: Bools, actions: Ints, rewards: Floats
        ) -> None:
            """`rewards` start at zero."""
            for row in range(len(tables)):
                if where[row] and not tables[row].done:
                    play_row(tables[row], setups[0], actions[row], rewards[row])

        @entry_point
        def fill_masks(
            tables: Records, setups: Records, where: Bools, masks: Bools, to_act: Bools
        ) -> None:
            for row in range(len(tables)):
                if where[row]:
                    mask_row(tables[row], setups[0], masks[row], to_act[row])

        @entry_point
        def fill_observations(
            tables: Records, setups: Records, where: Bools, first_seat: int, observations: Floats
        ) -> None:
            """`observations[row, i]` is for seat `first_seat + i`."""
            for row in range(len(tables)):
                if where[row]:
                    observe_row(tables[row], setups[0], first_seat, observations[row])

        @disjoint_entry_point
        def step(
            tables: Records,
            setups: Records,
            where: Bools,
            actions: Ints,
            restarts: bool,
            final: Records,
            unobserved: Bools,
            rewards: Floats,
            done: Bools,
            masks: Bools,
            packed_masks: Ints,
            to_act: Bools,
            observations: Floats,
        ) -> None:
            """A batch's whole step, row by row, so that each table comes from memory only once.

            A game that ends is kept in `final`, and the next is dealt if `restarts`.
            """
            setup = setups[0]
            for row in range(len(tables)):
                table = tables[row]
                done[row] = table.done
                if not where[row]:
                    continue
                prefetch_next(table)
                if not table.done:
                    play_row(table, setup, actions[row], rewards[row])
                    done[row] = table.done
                    if table.done:
                        final[row], unobserved[row] = table, True
                        if restarts:
                            start_row(tables, setup, row, next_seed(table.seed))
                mask_row(table, setup, masks[row], to_act[row])
                observe_row(table, setup, 0, observations[row])
                pack_all(masks[row], packed_masks[row])  # Last, when the masks' writes have landed.

        @entry_point
        def fill_global_states(tables: Records, setups: Records, zeros: Floats) -> None:
            for row in range(len(tables)):
                for_critic(tables[row], setups[0], zeros[row])

        @entry_point
        def redraw(
            tables: Records, setups: Records, seat: int, seeds: Words, copies: int, beliefs: Records
        ) -> None:
            """Each table is there `copies` times in a row."""
            for row in range(len(tables)):
                if row % copies == 0:
                    infer(tables[row], setups[0], seat, beliefs[0])
                tables[row].seed = seeds[row]
                redraw_one(tables[row], setups[0], seat, beliefs[0])

        self.start = start
        self.play = play
        self.step = step
        self.fill_masks = fill_masks
        self.fill_observations = fill_observations
        self.fill_global_states = fill_global_states
        self.redraw = redraw


@functools.cache
def engine_for(rules: Rules) -> Engine:
    return Engine(rules)
