"""All that the author of a game needs. docs/adding-a-game.md is its tutorial."""

from runnerup.agents.baselines import Baselines
from runnerup.agents.policies.features import Features
from runnerup.agents.shortlist import Heuristic, Shortlist, offer
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.envs.core.game import Game
from runnerup.envs.core.layout import Field, Layout
from runnerup.envs.core.traits import Traits
from runnerup.envs.kernels.compiling import fast_kernel, kernel, long_loop_kernel
from runnerup.envs.kernels.rules import Rules, end_game
from runnerup.envs.kernels.streams import below, shuffle, stream
from runnerup.envs.kernels.tables import BaseSetup, BaseTable
from runnerup.envs.render.scene import Scene

__all__ = [
    "BaseSetup",
    "BaseTable",
    "Baselines",
    "Bools",
    "Features",
    "Field",
    "Floats",
    "Game",
    "Heuristic",
    "Ints",
    "Layout",
    "Rules",
    "Scene",
    "Shortlist",
    "Traits",
    "below",
    "end_game",
    "fast_kernel",
    "kernel",
    "long_loop_kernel",
    "offer",
    "shuffle",
    "stream",
]
