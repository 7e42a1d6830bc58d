"""Agents by name."""

import contextlib
import contextvars
import copy
import functools
import importlib
import inspect
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias, TypeGuard

from runnerup.agents.games.first_to_reverse.solver import exact_agent
from runnerup.agents.heuristic import HeuristicAgent
from runnerup.agents.policies.weights_file import FILE_IN_RUN, load_weights, shipped_agent
from runnerup.agents.random import RandomAgent
from runnerup.agents.search import SearchAgent
from runnerup.base import checks
from runnerup.base.paths import PathName, checked_path
from runnerup.envs.core.agent import Agent, reseed
from runnerup.envs.core.game import Game, check_game
from runnerup.envs.kernels.streams import given_or_fresh

AgentSource: TypeAlias = PathName | Agent | Callable[[Game], Agent]
Opponents: TypeAlias = AgentSource | Sequence[AgentSource]

_BUILT_IN: dict[str, Callable[[Game], Agent]] = {
    "random": lambda game: RandomAgent(),
    "heuristic": lambda game: HeuristicAgent(),
    "search": SearchAgent,
    "ppo": shipped_agent,
    "exact": exact_agent,
}
_LONGEST_CAUSE = 400
_IMPORT_PATH = re.compile(r"([^\W\d][\w.]*):([^\W\d]\w*)")
_ALIASES: contextvars.ContextVar[Mapping[str, AgentSource]] = contextvars.ContextVar("aliases")


def make_agent(name: PathName, game: Game, seed: int | None = None) -> Agent:
    """The agent with a built-in name, in a run's folder or weights file, or at `module:name`."""
    seed = given_or_fresh(seed)
    agent = agent_from(name, game)
    reseed(agent, seed)
    return agent


def agent_from(source: AgentSource, game: Game, other_names: Sequence[str] = ()) -> Agent:
    """A new agent from a name or from a callable that takes the game. An agent stays itself."""
    check_game(game)
    if isinstance(source, str):
        source = _ALIASES.get({}).get(source, source)
        if _is_agent(source):
            return _copy_of(source)  # A name always makes a new one.
    if _is_agent(source):
        return source
    make = _find(source, other_names) if isinstance(source, str | os.PathLike) else source
    if callable(make) and not _takes_one_argument(make):
        raise ValueError(
            f"{name_of(source)} is called with the game, and must take just that: "
            "give a class __init__(self, game)"
        )
    agent = make(game) if callable(make) else None
    if not isinstance(agent, Agent):
        raise ValueError(
            f"{checks.shown(source)} is no agent: it must have act(view), "
            "or be a callable that takes the game and returns something that has"
        )
    return agent


def _takes_one_argument(make: Callable[..., object]) -> bool:
    try:
        inspect.signature(make).bind(None)
    except TypeError:
        return False
    except ValueError:  # It has no signature to look at.
        pass
    return True


def _is_agent(source: object) -> TypeGuard[Agent]:
    return isinstance(source, Agent) and not isinstance(source, type)


def _copy_of(agent: Agent) -> Agent:
    """For another seat: one object in two seats would remember both hands."""
    try:
        return copy.deepcopy(agent)
    except (TypeError, RuntimeError, copy.Error) as error:
        raise ValueError(
            f"{name_of(agent)} can't be copied for each seat ({error}): "
            "give a callable that makes one from the game"
        ) from error


def agents_for(seated: Sequence[AgentSource], game: Game) -> list[Agent]:
    """An agent of its own for each seat."""
    agents: list[Agent] = []
    for source in seated:
        agent = agent_from(source, game)
        is_taken = agent is source and any(agent is other for other in agents)
        agents.append(_copy_of(agent) if is_taken else agent)
    return agents


def opponent_sources(opponents: Opponents, game: Game) -> list[AgentSource]:
    """One for each seat but the learner's, from one source or a list of them."""
    count = game.num_players - 1
    given = opponents if isinstance(opponents, list | tuple) else [opponents] * count
    return checks.items("opponents", given, count)


def name_of(source: AgentSource) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return str(getattr(source, "__name__", type(source).__name__))


@contextlib.contextmanager
def known_as(name: str, source: AgentSource) -> Iterator[None]:
    """Let `name` stand for `source` meanwhile, since a run's settings can hold only names."""
    token = _ALIASES.set({name: source})
    try:
        yield
    finally:
        _ALIASES.reset(token)


def weights_path(source: AgentSource, other_names: Sequence[str] = ()) -> Path | None:
    """The file that `source` names, itself or through a run's folder, if it names one.

    `other_names` are what else a misspelt name may have been meant for.
    """
    if not isinstance(source, str | os.PathLike):
        return None
    if isinstance(source, str) and (source.lower() in _BUILT_IN or _IMPORT_PATH.fullmatch(source)):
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


def _find(name: PathName, other_names: Sequence[str]) -> Callable[[Game], Agent]:
    if path := weights_path(name, other_names):
        return functools.partial(load_weights, path)
    return _BUILT_IN.get(str(name).lower()) or _import(*str(name).split(":"))


def _import(module: str, name: str) -> Callable[[Game], Agent]:
    try:
        imported = importlib.import_module(module.removesuffix(".py"))
    except (ImportError, SyntaxError) as error:
        cause = checks.shortened(f"{module}:{name}: {error}", _LONGEST_CAUSE)
        raise ValueError(f"can't import the agent {cause}") from error
    if not hasattr(imported, name):
        hint = checks.suggestion(name, dir(imported)) or "its module has no such name"
        raise ValueError(f"can't import the agent {checks.shown(f'{module}:{name}')}: {hint}")
    maker: Callable[[Game], Agent] = getattr(imported, name)
    return maker
