"""Any of our games as a `pyspiel.Game`."""

import functools
import json
from collections.abc import Callable
from typing import Any

import pyspiel

from runnerup.envs.catalogue import stored_game
from runnerup.envs.core.deals import listed_deals
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import identity_of
from runnerup.shims.openspiel.moments import Moment
from runnerup.shims.openspiel.observers import observer_of

# A seed that was hidden in the state would show OpenSpiel's solvers one deal, and no error.
_SEED_BYTES, _BYTE = 7, 256
_STEP_BYTES = 3  # They are mixed with all earlier ones, so a few are as good as fresh dice.
_UNBOUNDED_STEPS = 10_000
_Type = pyspiel.GameType
_CHANCE, _TERMINAL = pyspiel.PlayerId.CHANCE, pyspiel.PlayerId.TERMINAL


@functools.lru_cache(maxsize=16)
def bridged(game: Game, centred: bool = False) -> "SpielGame":
    # OpenSpiel's parser of parameters would split JSON at its commas.
    name = "x" + json.dumps(identity_of(game)).encode().hex()
    return SpielGame({"game": name, "centred": centred})


class SpielGame(pyspiel.Game):
    def __init__(self, params: dict[str, Any]) -> None:
        self.game = game = stored_game(json.loads(bytes.fromhex(params["game"][1:])))
        self.deals = _deals_of(game)
        traits, self.centred = game.traits, bool(params.get("centred"))
        # With no secrets, a clone that kept the seed would know nothing else but the future.
        self.draws_each_step = traits.information == "perfect" and not self.deals
        self.shift, return_sum = 0.0, traits.return_sum
        if self.centred:
            if return_sum is None:
                raise ValueError(f"{game.name}'s returns have no constant sum to centre")
            self.shift, return_sum = return_sum / game.num_players, 0.0
        self._most_steps = traits.max_steps or _UNBOUNDED_STEPS
        info = pyspiel.GameInfo(
            num_distinct_actions=game.num_actions,
            max_chance_outcomes=len(self.deals) or _BYTE,
            num_players=game.num_players,
            min_utility=traits.min_return - self.shift,
            max_utility=traits.max_return - self.shift,
            utility_sum=return_sum,
            max_game_length=game.num_players * self._most_steps,
        )
        kind = _type_of(game.title, game.num_players, return_sum, traits.recall == "perfect")
        super().__init__(kind, info, params)

    def new_initial_state(self) -> "SpielState":
        return SpielState(self)

    def make_py_observer(self, kind: Any = None, params: Any = None) -> Any:
        return observer_of(self.game, kind, params)

    def max_chance_nodes_in_history(self) -> int:
        later = _STEP_BYTES * self._most_steps if self.draws_each_step else 0
        return 1 if self.deals else _SEED_BYTES + later

    def __reduce__(self) -> tuple[Any, ...]:
        return bridged, (self.game, self.centred)


class SpielState(pyspiel.State):
    _spelt = b""  # Of the seed that is being drawn. Each clone copies an instance's attributes.

    def __init__(self, game: SpielGame, moment: Moment | None = None) -> None:
        super().__init__(game)
        self.moment = moment

    def current_player(self) -> Any:
        if self.moment and (seat := self.moment.to_move) is not None:
            return seat
        return _TERMINAL if self.is_terminal() else _CHANCE

    def is_terminal(self) -> bool:
        return self.moment is not None and self.moment.state.done

    # OpenSpiel's own forms of the next three call back into Python several times each.
    def is_chance_node(self) -> bool:
        return bool(self.current_player() == _CHANCE)

    def legal_actions(self, *player: int) -> list[int]:
        if not player and self.moment and (seat := self.moment.to_move) is not None:
            return self._legal_actions(seat)
        actions: list[int] = super().legal_actions(*player)
        return actions

    def information_state_string(self, *player: int) -> str:
        if not player and self.moment and (seat := self.moment.to_move) is not None:
            return self.moment.key_of(seat)
        return str(super().information_state_string(*player))

    def returns(self) -> list[float]:
        if self.moment and self.moment.state.done:
            shift = self.get_game().shift
            return [each - shift for each in self.moment.state.returns]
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
        drawn = f" drawn: {self._spelt.hex()}" if self.is_chance_node() else ""
        return f"{json.dumps(self.moment.state.position())} held: {list(self.moment.held)}{drawn}"

    def _legal_actions(self, player: int) -> list[int]:
        return self.moment.state.legal_actions(player) if self.moment else []

    def _apply_action(self, action: int) -> None:
        if self.moment and self.moment.to_move is not None:
            self.moment = self.moment.holding(action)
            if self.moment.to_move is not None:
                return
            if self.get_game().draws_each_step:
                self._spelt = b""
            else:
                self.moment = self.moment.played()
        elif self.is_terminal():
            raise ValueError("the game is over, so it takes no more actions")
        elif (owner := self.get_game()).deals:
            self.moment = Moment.opening(owner.game.state_from(owner.deals[action][0], seed=0))
        else:
            self._spell(owner.game, action)

    def _spell(self, game: Game, byte: int) -> None:
        self._spelt += bytes([byte])
        if len(self._spelt) == (_STEP_BYTES if self.moment else _SEED_BYTES):
            seed = int.from_bytes(self._spelt)
            self.moment = (
                self.moment.played(seed) if self.moment else Moment.opening(game.new_state(seed))
            )

    def _action_to_string(self, player: int, action: int) -> str:
        if player == _CHANCE or self.moment is None:
            return f"{'deal' if self.get_game().deals else 'seed byte'} {action}"
        return self.moment.state.action_name(player, action)


@functools.lru_cache(maxsize=4)  # Each state that is deserialised makes its game anew.
def _deals_of(game: Game) -> list[tuple[Any, float]]:
    return listed_deals(game)


def _type_of(title: str, num_players: int, return_sum: float | None, has_tensor: bool) -> Any:
    utilities = {None: _Type.Utility.GENERAL_SUM, 0.0: _Type.Utility.ZERO_SUM}
    return _Type(
        short_name="runnerup",
        long_name=title,
        dynamics=_Type.Dynamics.SEQUENTIAL,
        chance_mode=_Type.ChanceMode.EXPLICIT_STOCHASTIC,
        # Even with no secrets, a seat sees neither held moves nor the bytes of chance.
        information=_Type.Information.IMPERFECT_INFORMATION,
        utility=utilities.get(return_sum, _Type.Utility.CONSTANT_SUM),
        reward_model=_Type.RewardModel.TERMINAL,
        max_num_players=num_players,
        min_num_players=num_players,
        provides_information_state_string=True,
        provides_information_state_tensor=has_tensor,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"game": "", "centred": False},
        default_loadable=False,
    )


# OpenSpiel makes a serialised state's game again by this name.
pyspiel.register_game(_type_of("A game of Runner-Up", 2, None, False), SpielGame)
