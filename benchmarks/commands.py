"""The command that repeats a measurement. It leaves out what can't change the results."""

import shlex
from collections.abc import Iterable

from runnerup.agents.catalogue import AgentSource
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import as_flags, changed_options


def command_line(
    words: Iterable[str], game: Game | None, sources: Iterable[AgentSource], /, **flags: object
) -> str:
    """A flag's value may be a list, a mapping of assignments, or a switch. None leaves it out."""
    line = ["runnerup", *words]
    flags["option"] = changed_options(game) if game else None
    flags["trust"] = any(type(source).__name__ == "TrustedModel" for source in sources)
    for name, value in flags.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, dict):
            line += as_flags(flag, value)
        elif isinstance(value, bool):
            line += [flag] * value
        elif value is not None:
            line += [flag, *map(str, value if isinstance(value, list) else [value])]
    return shlex.join(line)
