"""Checks that a game can be written down, and sent to another process."""

import json

import cloudpickle
import numpy as np

from runnerup.envs.core.state import State
from runnerup.testing.samples import Sample, require, where

_NAMES_READ_BACK = 4


def check_moves(sample: Sample) -> None:
    """Records hold moves by their names."""
    for state in sample.states:
        for seat in state.to_act:
            legal, other = state.legal_actions(seat), state.resample(seat, 0)
            legal = legal[:: len(legal) // 200 + 1]
            names = [state.action_name(seat, action) for action in legal]
            plain = {" ".join(name.lower().split()) for name in names} - {"", "wait"}
            require(len(plain) == len(legal), f"moves need names of their own, not {names[:10]}")
            for action, name in list(zip(legal, names, strict=True))[
                :: len(legal) // _NAMES_READ_BACK + 1
            ]:
                require(state.action_from_name(seat, name) == action, f"{name!r} names two moves")
                require(
                    other.action_name(seat, action) == name, f"the name {name!r} leaks a secret"
                )


def check_positions(sample: Sample) -> None:
    game = sample.game
    for index, true in enumerate(sample.states):
        for state in (true, true.resample(index % game.num_players, index)):
            position = json.loads(json.dumps(state.position()))
            loaded = game.state_from(position, state.seed)
            require(loaded.position() == position, f"a position loads as another, {where(state)}")
            require(_is_alike(loaded, state), f"a position leaves something out, {where(state)}")
        result = true.result()
        require(json.loads(json.dumps(result)) == result, f"its result is not JSON: {result}")
        require(len(true.scores) == game.num_players, "scores_of must give one score a seat")


def check_copies(sample: Sample) -> None:
    game = sample.game
    twin = cloudpickle.loads(cloudpickle.dumps(game))
    sizes = [(each.options, each.num_actions, each.observation_size) for each in (game, twin)]
    require(sizes[0] == sizes[1], "its own options make another game")
    for record in sample.records:
        again = twin.new_state(record.seed)
        for moves in record.moves:
            again.step({seat: again.action_from_name(seat, name) for seat, name in moves.items()})
        require(_is_alike(again, record.state()), "its own options and moves make another game")


def _is_alike(state: State, other: State) -> bool:
    return (
        (state.to_act, state.scores, state.result()) == (other.to_act, other.scores, other.result())
        and np.array_equal(state.global_state(), other.global_state())
        and all(
            np.array_equal(state.observe(seat), other.observe(seat))
            and state.legal_actions(seat) == other.legal_actions(seat)
            for seat in range(state.game.num_players)
        )
    )
