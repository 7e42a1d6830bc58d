"""A game's Gymnasium spaces. Each call makes a new one, since a space has its own generator."""

from typing import Any

import numpy as np
from gymnasium import spaces

from runnerup.envs.core.game import Game
from runnerup.envs.core.layout import Layout


def box(layout: Layout) -> spaces.Space[Any]:
    return spaces.Box(layout.low, layout.high, dtype=np.float32)


def actions(game: Game) -> spaces.Space[Any]:
    return spaces.Discrete(game.num_actions)


def observation_with_mask(game: Game) -> spaces.Dict:
    mask = spaces.Box(0, 1, (game.num_actions,), np.int8)
    return spaces.Dict(observation=box(game.observation_layout), action_mask=mask)
