"""What the author of a game needs. docs/adding-a-game.md is its tutorial."""

from runnerup.agents.baselines import Baselines
from runnerup.agents.notes import locate_fields
from runnerup.agents.policies.features import Features
from runnerup.agents.shortlist import Heuristic, Shortlist, offer
from runnerup.base.arrays import Bools, Floats, Ints
from runnerup.base.checks import flag as checked_flag
from runnerup.base.checks import integer as checked_integer
from runnerup.base.checks import integers as checked_integers
from runnerup.base.checks import keys as checked_keys
from runnerup.envs.core.display.canvas import Box, Canvas
from runnerup.envs.core.display.parts import Display
from runnerup.envs.core.display.scene import Scene
from runnerup.envs.core.game import Game
from runnerup.envs.core.layout import Field, Layout
from runnerup.envs.core.structure import Structure
from runnerup.envs.core.traits import Traits
from runnerup.envs.kernels.basics import fill
from runnerup.envs.kernels.compiling import entry_point, fast_kernel, kernel, long_loop_kernel
from runnerup.envs.kernels.rules import Rules, end_game
from runnerup.envs.kernels.streams import below, shuffle, stream
from runnerup.envs.kernels.tables import BaseSetup, BaseTable

__all__ = [
    "BaseSetup",
    "BaseTable",
    "Baselines",
    "Bools",
    "Box",
    "Canvas",
    "Display",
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
    "Structure",
    "Traits",
    "below",
    "checked_flag",
    "checked_integer",
    "checked_integers",
    "checked_keys",
    "end_game",
    "entry_point",
    "fast_kernel",
    "fill",
    "kernel",
    "locate_fields",
    "long_loop_kernel",
    "offer",
    "shuffle",
    "stream",
]
