"""The agent that plays the solver's strategies. It finds its node from its observation alone."""

from collections.abc import Mapping

import numpy as np

from runnerup.agents.games.why_first.passes import Strategy
from runnerup.agents.games.why_first.tree import tree_of
from runnerup.agents.sampling import SamplingAgent
from runnerup.base.arrays import Floats, Ints
from runnerup.envs.core.agent import check_same_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.view import View


class TableAgent(SamplingAgent):
    has_memory = False

    def __init__(self, game: Game, strategies: Mapping[int, Strategy]) -> None:
        """`strategies` are by seat."""
        super().__init__()
        tree = tree_of(game)
        self._game, self._strategies, self._turn_shape = game, strategies, tree.turn_shape
        self._values = tree.setup.values[: tree.num_kinds].copy()
        self._figure_at = tree.setup.figure_at[: tree.num_seats, : tree.num_figures].copy()
        self._children = [level.children for level in tree.levels]
        self._counts = [level.counts for level in tree.levels]

    def probabilities(self, view: View) -> Floats:
        check_same_game(view, self._game)
        if view.seat not in self._strategies:
            raise ValueError(f"this best response is for seat {min(self._strategies)} only")
        chances: Floats = view.masks / view.masks.sum(axis=1, keepdims=True)
        fields = ["round", "played", "hand"]
        rounds, played, hands = (
            self._game.observation_layout[f].read(view.observations) for f in fields
        )
        for depth, strategy in enumerate(self._strategies[view.seat]):
            rows = np.flatnonzero(rounds[:, depth])
            nodes = self._nodes(played[rows, :depth], view.seat)
            held = (hands[rows, None] == self._counts[depth]).all(axis=2).argmax(axis=1)
            chances[rows, :-1] = strategy[nodes, held]
        return chances

    def _nodes(self, played: Floats, seat: int) -> Ints:
        """`played` is [row, round, player, target], with the figures counted from the seat."""
        offset_of = self._figure_at.argsort(axis=1)
        by_figure = played[:, :, offset_of[seat]][..., offset_of[seat]]
        if not by_figure.any(axis=3).all():
            raise ValueError(
                "a solver's agent must see the earlier rounds: give the position's played"
            )
        kinds, targets = (
            np.searchsorted(self._values, by_figure.sum(axis=3)),
            abs(by_figure).argmax(axis=3),
        )
        seats, figures = offset_of.shape
        actions = kinds[..., :seats] * figures + offset_of[np.arange(seats), targets[..., :seats]]
        leo = kinds[..., -1] * (figures > seats)
        turns = np.ravel_multi_index([*np.moveaxis(actions, 2, 0), leo], self._turn_shape)
        nodes = np.zeros(len(played), np.int64)
        for depth in range(played.shape[1]):
            nodes = self._children[depth + 1][nodes, turns[:, depth]]
        return nodes
