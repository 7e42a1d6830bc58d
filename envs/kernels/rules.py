"""What a game supplies: its records, its kernels and its layouts."""

import dataclasses
from collections.abc import Callable
from typing import Any

from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.kernels.compiling import fast_kernel, is_kernel
from runnerup.envs.kernels.tables import BaseSetup, BaseTable

_PARAMETERS = {
    "start": ["table", "setup"],
    "must_act": ["table", "seat"],
    "mark_legal": ["table", "setup", "seat", "mask"],
    "play": ["table", "setup", "actions"],
    "redraw": ["table", "setup", "seat"],
    "infer": ["table", "setup", "seat", "belief"],
    "for_seat": ["table", "setup", "seat", "out"],
    "for_critic": ["table", "setup", "out"],
}
_OPTIONAL = ["redraw", "infer", "for_critic"]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Rules:
    """A game's records, kernels and layouts. Each kernel sees one game, as a `table` record.

    Attributes:
        table: a subclass of `BaseTable`, which holds one game in progress.
        setup: a subclass of `BaseSetup`, which holds what the options fix for all games.
        start: `(table, setup)` deals a game. The table is all zeros but for its `seed`.
        must_act: `(table, seat)` says whether the seat has a move. The game is not over.
        mark_legal: `(table, setup, seat, mask)` sets the legal actions of a seat that must act.
        play: `(table, setup, actions)` plays one legal action of each seat, and runs on to the
            next step in which someone has a move. It adds rewards to `table.returns`, and at the
            end sets `table.win_shares` and `table.done`.
        redraw: `(table, setup, seat)` draws anew, from `table.seed`, all that the seat doesn't
            know. A game of imperfect information must have it.
        infer: `(table, setup, seat, belief)` does the costly part of that once for all of a
            table's determinizations, and fills a record of the class `belief`. With these two,
            `redraw` takes that record as a fourth argument.
        observation_layout: `(setup)` returns the `Layout` of a seat's observation.
        for_seat: `(table, setup, seat, out)` writes that observation into zeros, also once the game
            is over. It divides each number by its field's `scale`.
        state_layout: `(setup)` returns the `Layout` of the global state.
        for_critic: `(table, setup, out)` writes the global state into zeros. Without these two,
            the global state is all seats' observations, one after the other.
    """

    table: type
    setup: type = BaseSetup
    start: Callable[[Any, Any], None]
    must_act: Callable[[Any, int], bool]
    mark_legal: Callable[[Any, Any, int, Bools], None]
    play: Callable[[Any, Any, Ints], None]
    redraw: Callable[..., None] | None = None
    infer: Callable[[Any, Any, int, Any], None] | None = None
    belief: type | None = None
    observation_layout: Callable[[Any], Any]
    for_seat: Callable[[Any, Any, int, Floats], None]
    state_layout: Callable[[Any], Any] | None = None
    for_critic: Callable[[Any, Any, Floats], None] | None = None

    def __post_init__(self) -> None:
        for name, base in [("table", BaseTable), ("setup", BaseSetup)]:
            record = getattr(self, name)
            if not (isinstance(record, type) and issubclass(record, base)):
                raise ValueError(f"the rules' {name} must be a subclass of {base.__name__}")
        if (self.infer is None) != (self.belief is None) or (self.infer and not self.redraw):
            raise ValueError("the rules must have both infer and belief, with redraw, or neither")
        with_belief = {"redraw": _PARAMETERS["infer"]} if self.infer else {}
        for name, parameters in (_PARAMETERS | with_belief).items():
            if (function := getattr(self, name)) is None and name in _OPTIONAL:
                continue
            if not is_kernel(function):
                raise ValueError(f"the rules' {name} must be decorated with @kernel")
            if getattr(function, "py_func", function).__code__.co_argcount != len(parameters):
                raise ValueError(f"the rules' {name} must take ({', '.join(parameters)})")
        if not callable(self.observation_layout):
            raise ValueError("the rules' observation_layout must be a function of the setup")
        if (self.state_layout is None) != (self.for_critic is None):
            raise ValueError("the rules must have both state_layout and for_critic, or neither")


@fast_kernel
def end_game(table: BaseTable, setup: BaseSetup) -> None:
    """End the game, and share the win among the seats with the highest return."""
    highest, winners = table.returns[0], 0
    for seat in range(setup.num_players):
        highest = max(highest, table.returns[seat])
    for seat in range(setup.num_players):
        winners += table.returns[seat] == highest
    for seat in range(setup.num_players):
        table.win_shares[seat] = (table.returns[seat] == highest) / winners
    table.done = 1
