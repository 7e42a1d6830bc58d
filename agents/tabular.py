"""An agent as exact algorithms need it: the chances with which it really plays in each state."""

import dataclasses
import types
from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from runnerup.agents.naming.spec import AgentSpec
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.mixture import Mixture
from runnerup.agents.search.over_policy import PolicySearch
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.base.faults import AgentError
from runnerup.envs.core import raw
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game
from runnerup.envs.core.player import Player
from runnerup.envs.core.view import View

_GAMES, _STEPS = 32, 32  # In which an agent's memory or chance may show.
_TOLERANCE = 1e-4
# `act` is asked so often about each state until the budget is spent, and from then on once.
_MOVES_A_STATE, _BUDGET = 256, 2**17
_BANDS = 2.0 ** -np.arange(0.5, 16, 0.5)  # Of probabilities that are counted together.
_TOO_SURPRISING = 40  # By Chernoff's bound, a true count is so far off once in 10^17 times.
_NO_EXACT_FIGURE = "An exact figure would be wrong: runnerup exploit gives a lower bound"


def tabular_player(spec: AgentSpec, game: Game, seat: int) -> Player:
    """One whose `probabilities` are those of its play, in whatever order it is asked."""
    player = Player(spec(game), spec.label, game.name)
    if isinstance(player.agent, PolicySearch):
        raise AgentError(
            f"{player.name} samples its rollouts, so its chances are unknown. {_NO_EXACT_FIGURE}"
        )
    is_ours = _has_our_methods(player.agent)
    if is_ours and isinstance(player.agent, NetworkAgent):  # Training asks about these often.
        if isinstance(mixture := player.agent.network, Mixture):
            agents = map(player.agent.twin, mixture.members)
            members = [dataclasses.replace(player, agent=each) for each in agents]
            return MixedPlayer(player.agent, player.name, player.setting, members, mixture.shares)
        if player.agent.has_memory:
            raise AgentError(f"{player.name} is recurrent, so it has memory. {_NO_EXACT_FIGURE}")
        return player
    views = _views_of_random_games(game, seat)
    _refuse_memory(player, views)
    if is_ours or not hasattr(player.agent, "probabilities"):
        return player
    try:
        return _audited(player, views)
    except AgentError as contradiction:
        # It may always play the same move, such as its likeliest. Then that is its play.
        only_act = types.SimpleNamespace(act=player.agent.act)
        try:
            return _audited(dataclasses.replace(player, agent=only_act), views)
        except AgentError:
            raise contradiction from contradiction.__cause__


@dataclasses.dataclass(frozen=True)
class MixedPlayer(Player):
    """It draws one member for a whole game, so a solver must weigh them by their reach."""

    members: Sequence[Player]
    shares: Sequence[float]

    def act(self, view: View, where: Bools | None = None) -> NoReturn:
        self.probabilities(view)

    def probabilities(self, view: View) -> NoReturn:
        raise AgentError(
            f"{self.name} is a mixture, which this game's solver can't take, since its states "
            f"don't show a seat's past. {_NO_EXACT_FIGURE}"
        )


def _has_our_methods(agent: Agent) -> bool:
    """Our `act` and `probabilities` agree, unless a user has replaced one of them."""
    methods = agent.act, getattr(agent, "probabilities", None)
    return all(
        isinstance(method, types.MethodType)
        and method.__self__ is agent
        and method.__module__.startswith("runnerup.")
        for method in methods
    )


def _views_of_random_games(game: Game, seat: int) -> list[View]:
    batch = game.new_batch(_GAMES, seed=0, auto_reset=False)
    views: list[View] = []
    while len(views) < _STEPS and not batch.done.all():
        views.append(batch.view(seat))
        batch.step(batch.random_actions())
    return views


def _refuse_memory(player: Player, views: list[View]) -> None:
    answers, backwards = [], np.arange(_GAMES)[::-1]
    for view in views:
        answers.append(player.probabilities(raw.rows_of_view(view, backwards))[backwards])
        player.act(raw.rows_of_view(view, backwards))  # Which is where it would take notes.
    for view, answer in zip(reversed(views), reversed(answers), strict=True):
        if not np.allclose(player.probabilities(view), answer, atol=_TOLERANCE):
            raise AgentError(
                f"{player.name} gave two answers in one state of {player.setting}, so it has "
                f"memory, or plays at random with no probabilities(view). {_NO_EXACT_FIGURE}"
            )


def _audited(player: Player, views: list[View]) -> Player:
    audit = _Audit(player, views[0].game)
    for view in views:
        audit.probabilities(view)
    return _AuditedPlayer(player.agent, player.name, player.setting, audit)


class _Audit:
    """Holds an agent's moves against its probabilities: in each state, and over all so far."""

    def __init__(self, player: Player, game: Game) -> None:
        self._player, self._budget = player, _BUDGET
        # Times played, times expected and times asked, for each action in each band.
        self._totals = np.zeros((3, game.num_actions * (len(_BANDS) + 1)))

    def probabilities(self, view: View) -> Floats:
        chances = self._player.probabilities(view)
        rows = np.flatnonzero(raw.padded_masks(view)[:, : view.game.num_actions].sum(axis=1) > 1)
        if len(rows):
            self._compare(self._count_moves(view, rows), chances[rows])
        return chances

    def _count_moves(self, view: View, rows: Ints) -> Ints:
        """[rows, A]"""
        times = min(max(self._budget // len(rows), 1), _MOVES_A_STATE)
        self._budget -= times * len(rows)
        moves = self._player.act(raw.rows_of_view(view, rows.repeat(times)))
        counts = np.zeros((len(rows), view.game.num_actions), np.int64)
        np.add.at(counts, (np.arange(len(rows)).repeat(times), moves), 1)
        return counts

    def _compare(self, played: Ints, chances: Floats) -> None:
        asked = np.broadcast_to(played.sum(axis=1, keepdims=True), played.shape)
        by_state = np.stack([played, asked * chances, asked]).reshape(3, -1)
        cells = np.arange(played.shape[1]) * (len(_BANDS) + 1) + np.digitize(chances, _BANDS)
        for total, counts in zip(self._totals, by_state, strict=True):
            total += np.bincount(cells.ravel(), counts, len(total))
        for tally in (by_state, self._totals):
            if (surprises := _surprise(*tally)).max() > _TOO_SURPRISING:
                seen, expected, times = tally[:, surprises.argmax()]
                raise AgentError(
                    f"in {self._player.setting}, {self._player.name}'s act(view) does not follow "
                    f"its probabilities(view): it played a move {seen:.0f} times in {times:.0f}, "
                    f"where they say {expected:.1f}. {_NO_EXACT_FIGURE}"
                )


@dataclasses.dataclass(frozen=True)
class _AuditedPlayer(Player):
    audit: _Audit

    def probabilities(self, view: View) -> Floats:
        return self.audit.probabilities(view)


def _surprise(seen: Floats, expected: Floats, times: Floats) -> Floats:
    """`times` the Kullback-Leibler divergence of the frequency from the probability."""
    from scipy.special import rel_entr  # Here, to keep `import runnerup` quick.

    surprise: Floats = rel_entr(seen, expected) + rel_entr(times - seen, abs(times - expected))
    return surprise
