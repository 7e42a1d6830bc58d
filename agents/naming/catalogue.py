"""From what a user gives as an agent to its spec."""

import functools
import hashlib
import os
import pkgutil
import warnings
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from runnerup.agents import population
from runnerup.agents.heuristic import heuristic_agent
from runnerup.agents.naming.files import AgentFile, snapshot_of
from runnerup.agents.naming.searching import search_over, split_search
from runnerup.agents.naming.spec import AgentSpec, Kind
from runnerup.agents.naming.versions import SELFPLAY_NAMES, VERSIONS, as_typed_now
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.weights_file import FILE_IN_RUN, runs_code
from runnerup.agents.random import RandomAgent
from runnerup.agents.search.over_heuristic import SearchAgent
from runnerup.agents.shipped import shipped_agent
from runnerup.agents.solving import exact_agent
from runnerup.base import checks
from runnerup.base.importing import is_import_path
from runnerup.base.paths import PathName, checked_path
from runnerup.envs.core.agent import Agent
from runnerup.envs.core.game import Game, require_game
from runnerup.envs.core.player import Player
from runnerup.envs.kernels.streams import given_or_fresh

AgentSource: TypeAlias = PathName | Agent | Callable[[Game], Agent]
Opponents: TypeAlias = AgentSource | Sequence[AgentSource]

BUILT_IN = "builtin@"  # Before a name, it says that no folder of that name is meant.
_TRUSTED_MODEL = "runnerup.train:TrustedModel"  # Named, since it needs torch.


def _random_agent(_game: Game) -> Agent:
    return RandomAgent()


_MAKERS: dict[str, Callable[[Game], Agent]] = {
    "random": _random_agent,
    "heuristic": heuristic_agent,
    "search": SearchAgent,
    "ppo": functools.partial(shipped_agent, "ppo"),
    **{name: functools.partial(shipped_agent, name) for name in VERSIONS},
    "exact": exact_agent,
}
_NAMES = dict.fromkeys([*_MAKERS, *SELFPLAY_NAMES])


def make_agent(
    name: AgentSource, game: Game, seed: int | None = None, *, greedy: bool | None = None
) -> Agent:
    """The agent with a built-in name, in a run's folder or weights file, or at `module:name`.

    `greedy` makes a trained policy play its most likely action, or if false sample from its
    distribution. By default it does as its file says.
    """
    seed = given_or_fresh(seed)
    require_game(game)
    spec = resolve(name)
    agent = spec(game)
    if greedy is not None:
        if not isinstance(agent, NetworkAgent):
            raise ValueError(f"greedy is for trained policies, and {spec.label} is none")
        agent = NetworkAgent(agent.network, checks.flag("greedy", greedy))
    Player(agent, spec.label, game.name).reseed(seed)
    return agent


def resolve(source: AgentSource, trust: bool = False, also: Sequence[str] = ()) -> AgentSpec:
    """A file is read now, and no code is run. A spec stays itself.

    With `trust`, a file may be one that runs code. `also` has what else a misspelt name may have
    been meant for.
    """
    if isinstance(source, AgentSpec):
        return source
    if isinstance(source, AgentFile):
        return _of_file(source)
    if not isinstance(source, str | os.PathLike):
        name = str(getattr(source, "__name__", type(source).__name__))
        return AgentSpec(Kind.OBJECT, name, name, source, f"object {id(source)}")
    if isinstance(source, str) and (parts := split_search(source)):
        refuse_if_shadowed(source, "rename it")
        return search_over(resolve(parts.policy, trust), parts.rollouts)
    if isinstance(source, str) and is_built_in(source):
        refuse_if_shadowed(source, f"{BUILT_IN}{source.lower()} for the built-in agent")
        return built_in(source)
    if is_import_path(source):
        return AgentSpec(Kind.IMPORTED, source, source, source, source)
    path = _weights_path(source, also)
    if trust and runs_code(path):
        return _of_file(pkgutil.resolve_name(_TRUSTED_MODEL)(source))
    return _of_file(AgentFile(source, path))


def resolve_all(sources: Iterable[AgentSource], trust: bool = False) -> list[AgentSpec]:
    """A file is read once, however often it is named."""
    sources = [*sources]
    keys = [each if isinstance(each, str | Path) else id(each) for each in sources]
    distinct = dict(zip(keys, sources, strict=True))
    specs = {key: resolve(source, trust) for key, source in distinct.items()}
    return [specs[key] for key in keys]


def built_in(name: str) -> AgentSpec:
    """Whatever the current folder holds. It is for the names that we chose, or stored."""
    name = as_typed_now(name)
    if name.lower().startswith(BUILT_IN):
        name = name[len(BUILT_IN) :]
    if population.is_member(name):
        make: Callable[[Game], Agent] = functools.partial(population.member, name)
    else:
        make = _MAKERS[checks.one_of("built-in agent", name.lower(), _MAKERS)]
    return AgentSpec(Kind.BUILT_IN, name, name, make, name.lower())


def is_built_in(name: str) -> bool:
    return name.lower() in _NAMES or name.lower().startswith((BUILT_IN, population.PREFIX))


def is_no_path(name: str) -> bool:
    return is_built_in(name) or is_import_path(name) or split_search(name) is not None


def refuse_if_shadowed(name: str, other_remedy: str) -> None:
    """For a name with a meaning of its own, which a run in the current folder may have too."""
    if _holds_weights(name):
        raise ValueError(
            f"{checks.shown(name)} is ambiguous, since the current folder has an agent of that "
            f"name too: write {os.curdir}{os.sep}{name} for that one, or {other_remedy}"
        )


def word_for(spec: AgentSpec) -> str:
    """What names it in a command that is run in the current folder."""
    if spec.over:
        return spec.name.removesuffix(spec.over.name) + word_for(spec.over)
    is_shadowed = spec.kind is Kind.BUILT_IN and _holds_weights(spec.name)
    return BUILT_IN + spec.name if is_shadowed else spec.name


def line_up_of(opponents: Opponents, game: Game) -> tuple[list[Callable[[], Agent]], list[str]]:
    """For each seat but the learner's, what makes its agent, and its label."""
    count = game.num_players - 1
    given = opponents if isinstance(opponents, list | tuple) else [opponents] * count
    specs = resolve_all(checks.items("opponents", given, count))
    warn_of_held_out(spec for spec in specs if spec not in given)  # A league has warned of its own.
    # One memory for several seats would hold all their hands.
    makers = [s.own_agent if getattr(s.content, "has_memory", False) else s for s in specs]
    return [functools.partial(make, game) for make in makers], [spec.label for spec in specs]


def warn_of_held_out(specs: Iterable[AgentSpec | None]) -> None:
    """For the caller of whatever calls this."""
    if held_out := [name for spec in specs if spec for name in spec.held_out]:
        warnings.warn(
            f"{held_out[0]} is held out for evaluation: a learner that meets it can't be "
            "compared on the suite population",
            stacklevel=3,
        )


def path_as_name(path: PathName) -> str:
    """One that can't be taken for a built-in agent, for `module:name` or for a flag."""
    name = os.fspath(path)
    is_mistakable = is_no_path(name) or name.startswith("-")
    return f"{os.curdir}{os.sep}{name}" if is_mistakable else name


def _of_file(named: AgentFile) -> AgentSpec:
    file, name = snapshot_of(named), path_as_name(named.__name__)
    return AgentSpec(Kind.FILE, name, name, file, hashlib.sha256(file.content).hexdigest())


def _holds_weights(name: str) -> bool:
    """A run, its checkpoints, weights or a saved model. A user's package `search` is none."""
    path = checked_path("an agent's name", name)
    if os.path.isdir(path):  # noqa: PTH112
        return any(path.glob("agent*.npz"))
    return os.path.isfile(path) and zipfile.is_zipfile(path)  # noqa: PTH113


def _weights_path(source: PathName, also: Sequence[str]) -> Path:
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
        others = ["a run's folder", "search@ before a trained policy", "module:name"]
        raise checks.unknown("agent", os.fspath(source), [*_NAMES, *also], others)
    return path
