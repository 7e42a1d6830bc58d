"""The bridge to OpenSpiel, which needs the openspiel extra."""

import importlib.util
from typing import Any

from runnerup.agents.naming.catalogue import AgentSource
from runnerup.base import checks
from runnerup.envs.catalogue import make_game
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game, require_game

__all__ = ["from_openspiel_policy", "to_openspiel", "to_openspiel_policy"]

if importlib.util.find_spec("pyspiel"):  # OpenSpiel loads a pickled solver's game by its name.
    importlib.import_module("runnerup.shims.openspiel.game")


def to_openspiel(game: Game | str, *, centred: bool = False) -> Any:
    """The game, or the one of that name, as a sequential `pyspiel.Game` with perfect recall.

    If the game lists its deals, they are one chance node. Otherwise chance nodes draw seeds,
    and only sampling algorithms can be used. `centred` makes a constant-sum game zero-sum.
    """
    _require_extra()
    from runnerup.shims.openspiel.game import bridged

    rules = make_game(game) if isinstance(game, str) else game
    require_game(rules)
    return bridged(rules, checks.flag("centred", centred))


def to_openspiel_policy(game: Game | str, agent: AgentSource) -> Any:
    """An agent, or the one of that name, as an OpenSpiel `Policy` for `to_openspiel(game)`.

    It must be an agent that `nash_conv` takes. The policy serves the centred game too.
    """
    bridged_game = to_openspiel(game)
    from runnerup.shims.openspiel.policies import AgentPolicy

    return AgentPolicy(bridged_game, agent)


def from_openspiel_policy(policy: Any) -> Agent:
    """An agent that samples from an OpenSpiel policy, such as CFR's, for a `to_openspiel` game."""
    _require_extra()
    from runnerup.shims.openspiel.policies import PolicyAgent

    return PolicyAgent(policy)


def _require_extra() -> None:
    if importlib.util.find_spec("pyspiel") is None:
        raise ModuleNotFoundError(
            "OpenSpiel needs the openspiel extra: "
            "run pip install '.[openspiel]' in a clone of runnerup",
            name="pyspiel",
        )
