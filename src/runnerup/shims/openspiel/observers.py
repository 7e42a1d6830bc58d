"""What a seat sees, as OpenSpiel's observers give it."""

from typing import Any

import numpy as np
import pyspiel

from runnerup.envs.core.game import Game


def observer_of(game: Game, kind: Any, params: Any) -> "Observation | InformationState | None":
    """None is how a game says that it has no such observer."""
    if params:
        raise ValueError(f"observers take no parameters, not {params}")
    if not hasattr(kind, "private_info"):
        return Observation(game)
    if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
        return None
    return InformationState(game) if kind.perfect_recall else Observation(game)


class Observation:
    def __init__(self, game: Game) -> None:
        self.tensor = np.zeros(game.observation_size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: Any, player: int) -> None:
        self.tensor[:] = state.moment.state.observe(player) if state.moment else 0

    def string_from(self, state: Any, player: int) -> str:
        if state.moment is None:
            return f"{player}:dealing"
        return str(state.moment.state.observe(player).tolist())


class InformationState:
    """It has a tensor only where the observation is an information state."""

    def __init__(self, game: Game) -> None:
        self._game, self.tensor, self.dict = game, None, {}
        if game.traits.recall == "perfect":
            sizes = game.num_players, game.observation_size, game.num_actions
            self.tensor = np.zeros(sum(sizes), np.float32)
            parts = np.split(self.tensor, np.cumsum(sizes[:-1]))
            self.dict = dict(zip(["seat", "observation", "held_move"], parts, strict=True))

    def set_from(self, state: Any, player: int) -> None:
        if self.tensor is None:  # OpenSpiel would else take an empty tensor, and learn from it.
            raise ValueError(
                f"{self._game.name} has no information state tensor with these options, since "
                "its observations lack perfect recall: use the observation tensor"
            )
        self.tensor[:] = 0
        self.dict["seat"][player] = 1
        if moment := state.moment:
            self.dict["observation"][:] = moment.state.observe(player)
            if (move := moment.move_of(player)) is not None:
                self.dict["held_move"][move] = 1

    def string_from(self, state: Any, player: int) -> str:
        if (moment := state.moment) is None:
            return f"{player}:dealing"
        key, move = str(moment.key_of(player)), moment.move_of(player)
        return key if move is None else f"{key} chose {move}"
