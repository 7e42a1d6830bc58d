"""The loops that run any game's kernels over an array of tables."""

import functools
from typing import Any

from runnerup.base.arrays import Bools, Floats, Ints, Records, Words
from runnerup.envs.kernels.compiling import entry_point, fast_kernel
from runnerup.envs.kernels.rules import Rules
from runnerup.envs.kernels.streams import next_seed
from runnerup.envs.kernels.tables import EmptyRecord, record_dtype
from runnerup.envs.kernels.vectors import clear_bytes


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

        @entry_point
        def start(tables: Records, setups: Records, where: Bools, seeds: Words) -> None:
            for row in range(len(tables)):
                if where[row]:
                    clear_bytes(tables[row : row + 1])
                    tables[row].seed = seeds[row]
                    start_one(tables[row], setups[0])

        @entry_point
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
                    play_one(table, setups[0], actions[row])
                    for seat in range(rewards.shape[1]):
                        rewards[row, seat] += table.returns[seat]
                    table.steps += 1
                    ended[row] = table.done

        @entry_point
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
                    clear_bytes(tables[row : row + 1])
                    tables[row].seed = next_seed(final[row].seed)
                    start_one(tables[row], setups[0])

        @entry_point
        def fill_masks(
            tables: Records, setups: Records, where: Bools, masks: Bools, to_act: Bools
        ) -> None:
            setup = setups[0]
            for row in range(len(tables)):
                if where[row]:
                    table = tables[row]
                    for seat in range(masks.shape[1]):
                        mask = masks[row, seat]
                        clear_bytes(mask)
                        to_act[row, seat] = not table.done and must_act(table, seat)
                        if to_act[row, seat]:
                            mark_legal(table, setup, seat, mask)
                        else:
                            mask[setup.wait_action] = True

        @entry_point
        def fill_observations(
            tables: Records, setups: Records, where: Bools, first_seat: int, observations: Floats
        ) -> None:
            """`observations[row, i]` is for seat `first_seat + i`."""
            for row in range(len(tables)):
                if where[row]:
                    for index in range(observations.shape[1]):
                        out = observations[row, index]
                        clear_bytes(out)
                        for_seat(tables[row], setups[0], first_seat + index, out)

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
        self.retire = retire
        self.fill_masks = fill_masks
        self.fill_observations = fill_observations
        self.fill_global_states = fill_global_states
        self.redraw = redraw


@functools.cache
def engine_for(rules: Rules) -> Engine:
    return Engine(rules)
