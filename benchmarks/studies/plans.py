"""What makes a measurement the one it is: its command, and who exactly its agents are."""

import hashlib
import inspect
import pickle
import secrets
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import cloudpickle

from runnerup.agents.naming.catalogue import AgentSource, name_of
from runnerup.agents.naming.files import AgentFile, TrustedFile, content_of
from runnerup.base.arrays import Json
from runnerup.base.importing import is_import_path, module_of
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import as_flags, changed_options


def command_line(
    words: Iterable[str], game: Game | None, sources: Iterable[AgentSource], /, **flags: object
) -> list[str]:
    """The command that repeats it, less what can't change the results.

    A flag's value may be a list, a mapping of assignments, or a switch. None leaves it out.
    """
    line = ["runnerup", *words]
    flags["option"] = changed_options(game) if game else None
    flags["trust"] = any(isinstance(source, TrustedFile) for source in sources)
    for name, value in flags.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, dict):
            line += as_flags(flag, value)
        elif isinstance(value, bool):
            line += [flag] * value
        elif value is not None:
            line += [flag, *map(str, value if isinstance(value, list) else [value])]
    return line


def plan_of(command: list[str], agents: Sequence[AgentSource], **more: Any) -> Json:
    """What must be the same for a run to go on. Only the agents' `code` may change, to mend it."""
    identities = {"agents": _digests(agents, _content), "code": dict(_digests(agents, _code))}
    return {"command": shlex.join(command), **identities, **more}


def _digests(agents: Sequence[AgentSource], read: Callable[[AgentSource], bytes]) -> list[Any]:
    contents = ((name_of(agent), read(agent)) for agent in agents)
    return [[name, hashlib.sha256(each).hexdigest()] for name, each in contents if each]


def _code(agent: AgentSource) -> bytes:
    """The file that defines a user's agent, though not what that file imports."""
    if isinstance(agent, str):
        module = module_of(agent) if is_import_path(agent) else ""
    else:
        module = "" if isinstance(agent, AgentFile) else getattr(agent, "__module__", "")
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file).read_bytes() if file and Path(file).is_file() else b""


def _content(agent: AgentSource) -> bytes:
    """What tells it from another of its name."""
    if isinstance(agent, AgentFile):
        return content_of(agent)
    is_defined = inspect.isfunction(agent) or inspect.isclass(agent)
    if isinstance(agent, str) or (is_defined and "<" not in getattr(agent, "__qualname__", "")):
        return b""
    try:
        return bytes(cloudpickle.dumps(agent))
    except (pickle.PicklingError, TypeError):
        return secrets.token_bytes()  # Nothing could show that a later one is the same.
