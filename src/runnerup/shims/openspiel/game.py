"""Any of our games as a `pyspiel.Game`."""

import functools
import json
from collections.abc import Callable
from typing import Any

import numpy as np
import pyspiel

from runnerup.envs.catalogue import stored_game
from runnerup.envs.core.deals import listed_deals
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import identity_of
from runnerup.shims.openspiel.moments import Moment

# A seed that was hidden in the state would show OpenSpiel's solvers one deal, and no error.
_SEED_BYTES, _BYTE = 7, 256
_UNBOUNDED_STEPS = 10_000
_Type = pyspiel.GameType


@functools.lru_cache(maxsize=16)
def bridged(game: Game) -> "SpielGame":
    # OpenSpiel's parser of parameters would split JSON at its commas.
    return SpielGame({"game": "x" + json.dumps(identity_of(game)).encode().hex()})


class SpielGame(pyspiel.Game):
    def __init__(self, params: dict[str, str]) -> None:
        self.game = game = stored_game(json.loads(bytes.fromhex(params["game"][1:])))
        self.deals = _deals_of(game)
        traits = game.traits
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=len(self.deals) or _BYTE,
            num_players=game.num_players,
            min_utility=traits.min_return,
            max_utility=traits.max_return,
            utility_sum=traits.return_sum,
            max_game_length=game.num_players * (traits.max_steps or _UNBOUNDED_STEPS),
        )
        super().__init__(_type_of(game.title, game.num_players, traits.return_sum), info, params)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer":
        is_a_seats = not hasattr(kind, "private_info") or (
            kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        )
        if params or not is_a_seats:
            raise ValueError("only a seat's own observation and information state can be observed")
        return _Observer(self.game, getattr(kind, "perfect_recall", False))

    def max_chance_nodes_in_history(self) -> int:
        return 1 if self.deals else _SEED_BYTES

    def __reduce__(self) -> tuple[Any, ...]:
        return bridged, (self.game,)


class SpielState(pyspiel.State):
    def __init__(self, game: SpielGame, moment: Moment | None = None) -> None:
        super().__init__(game)
        self.moment = moment
        self._spelt = b""

    def current_player(self) -> Any:
        if self.moment is None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.moment.state.done else self.moment.to_move

    def is_terminal(self) -> bool:
        return self.moment is not None and self.moment.state.done

    def returns(self) -> list[float]:
        if self.moment and self.moment.state.done:
            return self.moment.state.returns
        return [0.0] * self.num_players()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        chances = [chance for _, chance in self.get_game().deals] or [1 / _BYTE] * _BYTE
        return list(enumerate(chances))

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "SpielState":
        """Its history is empty, since the true one would give the secrets away."""
        moment = self.moment and self.moment.resampled(player, int(sampler() * 2**53))
        return SpielState(self.get_game(), moment)

    def __str__(self) -> str:
        if self.moment is None:
            return f"dealing {self._spelt.hex()}"
        return f"{json.dumps(self.moment.state.position())} held: {list(self.moment.held)}"

    def _legal_actions(self, player: int) -> list[int]:
        return self.moment.state.legal_actions(player) if self.moment else []

    def _apply_action(self, action: int) -> None:
        if self.moment is not None:
            self.moment = self.moment.after(action)
        elif (owner := self.get_game()).deals:
            self.moment = Moment.opening(owner.game.state_from(owner.deals[action][0], seed=0))
        else:
            self._spelt += bytes([action])
            if len(self._spelt) == _SEED_BYTES:
                self.moment = Moment.opening(owner.game.new_state(int.from_bytes(self._spelt)))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE or self.moment is None:
            return f"{'deal' if self.get_game().deals else 'seed byte'} {action}"
        return self.moment.state.action_name(player, action)


class _Observer:
    def __init__(self, game: Game, perfect_recall: bool) -> None:
        self._perfect_recall = perfect_recall
        self.tensor = None if perfect_recall else np.zeros(game.observation_size, np.float32)
        self.dict = {} if perfect_recall else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = state.moment.state.observe(player) if state.moment else 0

    def string_from(self, state: SpielState, player: int) -> str:
        if (moment := state.moment) is None:
            return f"{player}:dealing"
        if not self._perfect_recall:
            return str(moment.state.observe(player).tolist())
        move = moment.move_of(player)
        return moment.keys[player] + ("" if move is None else f" chose {move}")


@functools.lru_cache(maxsize=4)  # Each state that is deserialised makes its game anew.
def _deals_of(game: Game) -> list[tuple[Any, float]]:
    return listed_deals(game)


def _type_of(title: str, num_players: int, return_sum: float | None) -> Any:
    utilities = {None: _Type.Utility.GENERAL_SUM, 0.0: _Type.Utility.ZERO_SUM}
    return _Type(
        short_name="runnerup",
        long_name=title,
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=_Type.ChanceMode.EXPLICIT_STOCHASTIC,
        # Even with no secrets, no seat knows the seed.
        information=_Type.Information.IMPERFECT_INFORMATION,
        utility=utilities.get(return_sum, _Type.Utility.CONSTANT_SUM),
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=num_players,
        min_num_players=num_players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"game": ""},
        default_loadable=False,
    )


# OpenSpiel makes a serialised state's game again by this name.
pyspiel.register_game(_type_of("A game of Runner-Up", 2, None), SpielGame)
