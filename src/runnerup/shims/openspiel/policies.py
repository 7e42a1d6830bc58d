"""Our agents as OpenSpiel's policies, and the other way round."""

from typing import Any

import numpy as np
from open_spiel.python.policy import Policy

from runnerup.agents.naming.catalogue import AgentSource, resolve
from runnerup.agents.sampling import SamplingAgent
from runnerup.agents.tabular import MixedPlayer, tabular_player
from runnerup.base import checks
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.recall import BEFORE_THE_GAME, next_key
from runnerup.envs.core.view import View
from runnerup.shims.openspiel.game import SpielGame, SpielState, bridged
from runnerup.shims.openspiel.moments import Moment

_MOST_ANSWERS = 100_000


class AgentPolicy(Policy):
    def __init__(self, game: SpielGame, agent: AgentSource) -> None:
        seats, spec = list(range(game.num_players())), resolve(agent)
        super().__init__(game, seats)
        self._players = [tabular_player(spec, game.game, seat) for seat in seats]
        self._answers: dict[str, dict[int, float]] = {}  # A walk of the tree asks again and again.

    def action_probabilities(self, state: Any, player_id: int | None = None) -> dict[int, float]:
        seat = state.current_player() if player_id is None else player_id
        truth, key = state.moment.state, state.moment.key_of(seat)
        if key not in self._answers:
            (chances,) = self._chances(state, seat).tolist()
            if len(self._answers) == _MOST_ANSWERS:
                self._answers.clear()
            self._answers[key] = {action: chances[action] for action in truth.legal_actions(seat)}
        return dict(self._answers[key])

    def _chances(self, state: Any, seat: int) -> Floats:
        player, view = self._players[seat], state.moment.state.view(seat)
        if not isinstance(player, MixedPlayer):
            return player.probabilities(view)
        if not state.history():
            raise ValueError(f"{player.name} is a mixture, so it needs a state with its history")
        # By Kuhn's theorem, each member counts as much as it leads here.
        weights, earlier = np.array(player.shares), state.get_game().new_initial_state()
        for action in state.history():
            if earlier.current_player() == seat:
                seen = earlier.moment.state.view(seat)
                reached = weights * [each.probabilities(seen)[0, action] for each in player.members]
                weights = reached / reached.sum() if reached.any() else weights
            earlier.apply_action(action)
        return np.tensordot(weights, [each.probabilities(view) for each in player.members], 1)


class PolicyAgent(SamplingAgent):
    """It shows the policy a determinization, so that no policy can see a hidden card."""

    def __init__(self, policy: Any) -> None:
        if not callable(getattr(policy, "action_probabilities", None)):
            raise ValueError(
                f"policy must have action_probabilities, not be {checks.shown(policy)}"
            )
        super().__init__()
        self.__name__ = type(policy).__name__
        self._policy = policy
        self._pasts: dict[tuple[int, int], tuple[str, int]] = {}  # By seat and row.

    def act(self, view: View) -> Ints:
        keys, actions = self._keys(view), super().act(view)
        for row in np.flatnonzero(~view.paused).tolist():
            self._pasts[view.seat, row] = keys[row], int(actions[row])
        return actions

    def probabilities(self, view: View) -> Floats:
        chances: Floats = view.masks / view.masks.sum(axis=1, keepdims=True)
        game, seat, keys = bridged(view.game), view.seat, self._keys(view)
        worlds = view.resample(1, seed=0)
        for row in np.flatnonzero(view.masks.sum(axis=1) > 1).tolist():
            state = SpielState(
                game, Moment.determinized(worlds.state(row), seat, keys[row], None, 0)
            )
            chances[row] = 0
            for action, chance in self._policy.action_probabilities(state).items():
                chances[row, action] = chance
        return chances

    def _keys(self, view: View) -> list[str]:
        keys = []
        for row, (seen, first) in enumerate(zip(view.observations, view.first, strict=True)):
            past = BEFORE_THE_GAME if first else self._pasts.get((view.seat, row), BEFORE_THE_GAME)
            keys.append(next_key(view.game, view.seat, *past, seen))
        return keys
