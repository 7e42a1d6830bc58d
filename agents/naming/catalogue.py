"""Agents by name."""

import copy
import functools
import inspect
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias, TypeGuard

from runnerup.agents import population
from runnerup.agents.heuristic import heuristic_agent
from runnerup.agents.naming.files import AgentFile, content_of, pinned_file
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.weights_file import (
    FILE_IN_RUN,
    held_out_in,
    runs_code,
    shipped_agent,
)
from runnerup.agents.random import RandomAgent
from runnerup.agents.search import SearchAgent
from runnerup.agents.solving import exact_agent
from runnerup.base import checks
from runnerup.base.faults import AgentError, blaming
from runnerup.base.importing import imported, is_import_path
from runnerup.base.paths import PathName, checked_path
from runnerup.envs.core.agent import Agent, DeclinedError
from runnerup.envs.core.game import Game, require_game
from runnerup.envs.core.player import Player
from runnerup.envs.kernels.streams import given_or_fresh

AgentSource: TypeAlias = PathName | Agent | Callable[[Game], Agent]
Opponents: TypeAlias = AgentSource | Sequence[AgentSource]

_BUILT_IN: dict[str, Callable[[Game], Agent]] = {
    "random": lambda game: RandomAgent(),
    "heuristic": heuristic_agent,
    "search": SearchAgent,
    "ppo": functools.partial(shipped_agent, "ppo"),
    "selfplay": functools.partial(shipped_agent, "selfplay"),
    "exact": exact_agent,
}


def make_agent(
    name: AgentSource, game: Game, seed: int | None = None, *, greedy: bool | None = None
) -> Agent:
    """The agent with a built-in name, in a run's folder or weights file, or at `module:name`.

    `greedy` makes a trained policy play its most likely action, or if false sample from its
    distribution. By default it does as its file says.
    """
    seed = given_or_fresh(seed)
    agent = agent_from(name, game)
    if greedy is not None:
        if not isinstance(agent, NetworkAgent):
            raise ValueError(f"greedy is for trained policies, and {name_of(name)} is none")
        agent = NetworkAgent(agent.network, checks.flag("greedy", greedy))
    Player(agent, name_of(name), game.name).reseed(seed)
    return agent


def pinned(sources: Sequence[AgentSource], other_names: Sequence[str] = ()) -> list[AgentSource]:
    """With each file among them read now, and once however often it is named."""
    files: dict[object, AgentFile] = {}

    def pin(source: AgentSource) -> AgentSource:
        if not (path := None if source in other_names else weights_path(source, other_names)):
            return source
        named = source if isinstance(source, AgentFile) else AgentFile(name_of(source), path)
        if (key := (type(named), named.__name__, path)) not in files:
            files[key] = pinned_file(named)
        return files[key]

    return [*map(pin, sources)]


def agent_from(source: AgentSource, game: Game, other_names: Sequence[str] = ()) -> Agent:
    """A new agent from a name or from a callable that takes the game. An agent stays itself."""
    require_game(game)
    if is_agent(source):
        return source
    make = _find(source, other_names) if isinstance(source, str | os.PathLike) else source
    if callable(make) and not _takes_one_argument(make):
        raise ValueError(
            f"{name_of(source)} is called with the game, and must take just that: "
            "give a class __init__(self, game)"
        )
    if not callable(make):
        agent: object = None
    elif isinstance(make, AgentFile) or _is_ours(source):
        agent = make(game)
    else:
        agent = _made_by_a_user(make, name_of(source), game)
    if not isinstance(agent, Agent):
        raise ValueError(
            f"{checks.shown(source)} is no agent: it must have act(view), "
            "or be a callable that takes the game and returns something that has"
        )
    return agent


def _made_by_a_user(make: Callable[[Game], object], name: str, game: Game) -> object:
    try:
        with blaming(lambda: f"{game.name}: making the agent {name}", DeclinedError, AgentError):
            return make(game)
    except DeclinedError as error:
        raise DeclinedError(f"{name} declines {game.name}: {error}") from error


def _takes_one_argument(make: Callable[..., object]) -> bool:
    try:
        inspect.signature(make).bind(None)
    except TypeError:
        return False
    except ValueError:  # It has no signature to look at.
        pass
    return True


def is_agent(source: object) -> TypeGuard[Agent]:
    return isinstance(source, Agent) and not isinstance(source, type)


def copy_of(agent: Agent) -> Agent:
    """For another seat: one object in two seats would remember both hands."""
    remedy = "so give a callable that makes one from the game"
    with blaming(lambda: f"{name_of(agent)} can't be copied for each seat, {remedy}. It"):
        return copy.deepcopy(agent)


def own_agent(source: AgentSource, game: Game) -> Agent:
    """One that shares no memory with any other, even if `source` is an agent itself."""
    agent = agent_from(source, game)
    return copy_of(agent) if agent is source else agent


def line_up_of(opponents: Opponents, game: Game) -> tuple[list[Callable[[], Agent]], list[str]]:
    """For each seat but the learner's, what makes its agent, and its name."""
    count = game.num_players - 1
    given = opponents if isinstance(opponents, list | tuple) else [opponents] * count
    sources = pinned(checks.items("opponents", given, count))
    return [functools.partial(agent_from, each, game) for each in sources], [*map(name_of, sources)]


def name_of(source: AgentSource) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "__name__", type(source).__name__))


def weights_path(source: AgentSource, other_names: Sequence[str] = ()) -> Path | None:
    """The file that `source` names, itself or through a run's folder, if it names one.

    `other_names` are what else a misspelt name may have been meant for.
    """
    if isinstance(source, AgentFile):
        return source.file
    if not isinstance(source, str | os.PathLike):
        return None
    if isinstance(source, str) and _is_run_named_selfplay(source):
        warnings.warn(f"{source} is the run in this folder, not the built-in agent", stacklevel=1)
    elif isinstance(source, str) and (_is_ours(source) or is_import_path(source)):
        return None
    path = checked_path("an agent's name", source)
    if path.suffix == ".py":
        raise ValueError(f"name the agent in {checks.shown(path.name)} as module:name")
    # Unlike Path's own, these two say no to a name that is too long.
    if os.path.isdir(path):  # noqa: PTH112
        if not (path / FILE_IN_RUN).is_file():
            raise ValueError(f"{path} is not a run's folder: it has no {FILE_IN_RUN}")
        path /= FILE_IN_RUN
    if not os.path.isfile(path):  # noqa: PTH113
        if os.sep in os.fspath(source):
            raise ValueError(f"unknown agent {checks.shown(str(path))}: no such folder or file")
        known, also = [*_BUILT_IN, *other_names], ["a run's folder", "module:name"]
        raise checks.unknown("agent", os.fspath(source), known, also)
    return path


def _is_ours(name: object) -> bool:
    return isinstance(name, str) and (name.lower() in _BUILT_IN or population.is_member(name))


def held_out_behind(source: AgentSource) -> list[str]:
    """The held-out opponents that a pinned source is, or was trained with."""
    if population.is_member(source):
        return [str(source).lower()]
    return held_out_in(content_of(source)) if isinstance(source, AgentFile) else []


def _is_run_named_selfplay(name: str) -> bool:
    """Users' runs had this name before our agent did, and it must go on meaning them."""
    return name.lower() == "selfplay" and Path(name, FILE_IN_RUN).is_file()


def needs_trust(name: str) -> bool:
    """Whether it is a file or a run that can't be loaded without running code."""
    try:
        path = weights_path(name)
        return path is not None and runs_code(path)
    except ValueError:  # Loading it will say what is wrong.
        return False


def _find(name: PathName, other_names: Sequence[str]) -> Callable[[Game], Agent]:
    if path := weights_path(name, other_names):
        return AgentFile(name, path)
    if population.is_member(name):
        return functools.partial(population.member, str(name))
    make: Callable[[Game], Agent] = _BUILT_IN.get(str(name).lower()) or imported("agent", str(name))
    return make
