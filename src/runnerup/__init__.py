"""Tabletop games as fast, exact environments for multi-agent reinforcement learning."""

from runnerup import command_start as _command_start  # noqa: F401

# isort: split
import importlib
from pathlib import Path
from types import ModuleType

__version__ = "0.1.0"

# Where git checked the four links out as plain files (Windows), look in the repository's root.
if (Path(__file__).parent / "envs").is_file():
    __path__.append(str(Path(__file__).parents[2]))

from runnerup import built_in as _built_in
from runnerup.agents.naming.catalogue import make_agent
from runnerup.agents.structure.axes import Axes, axes_of
from runnerup.envs import catalogue as _catalogue
from runnerup.envs.catalogue import games, make_game, register_game
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.batch import Batch
from runnerup.envs.core.game import Game
from runnerup.envs.core.layout import Field, Layout
from runnerup.envs.core.records import Record
from runnerup.envs.core.state import State
from runnerup.envs.core.view import View
from runnerup.envs.records import load_record
from runnerup.envs.render import render_image, render_text
from runnerup.registry import env, parallel_env

__all__ = [
    "Agent",
    "Axes",
    "Batch",
    "Field",
    "Game",
    "Layout",
    "Record",
    "State",
    "View",
    "__version__",
    "axes_of",
    "env",
    "games",
    "load_record",
    "make_agent",
    "make_game",
    "parallel_env",
    "register_game",
    "render_image",
    "render_text",
]

for _game in _built_in.GAMES:
    register_game(_game)
_catalogue.find_installed_games()


def __getattr__(name: str) -> ModuleType:
    """These are slow to import, so each waits until it is first used."""
    if name in ("train", "benchmarks", "kit", "testing", "shims"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
