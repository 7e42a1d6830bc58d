"""What makes a measurement the one it is: its command, and who exactly its agents are."""

import shlex
from collections.abc import Iterable, Mapping, Sequence

from runnerup.agents.naming.spec import AgentSpec, Kind
from runnerup.base.arrays import Json
from runnerup.base.importing import module_of
from runnerup.base.source_files import digests_of_module
from runnerup.base.text import as_flags
from runnerup.benchmarks.jobs.plan_file import Plan
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import changed_options


def command_line(
    words: Iterable[str], game: Game | None, specs: Iterable[AgentSpec], /, **flags: object
) -> list[str]:
    """The command that repeats it, less what can't change the results.

    A flag's value may be a list, a mapping of assignments, or a switch. None leaves it out.
    """
    line = ["runnerup", *words]
    flags["option"] = changed_options(game) if game else None
    flags["trust"] = any(spec.trusted for spec in specs)
    for name, value in flags.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, dict):
            line += as_flags(flag, value)
        elif value is True:
            line.append(flag)
        elif value is not None and value is not False:
            line += [flag, *map(str, value if isinstance(value, list) else [value])]
    return line


def plan_of(
    command: list[str], specs: Sequence[AgentSpec], settings: Mapping[str, Json] | None = None
) -> Plan:
    """Each of `specs` must have made its agent or class by now, so that its code is imported."""
    return Plan(
        command=shlex.join(command),
        files={spec.name: spec.digest for spec in specs if spec.digest},
        code={
            spec.name: digests_of_module(_module_of(spec.source))
            for spec in specs
            if spec.runs_code
        },
        settings=dict(settings or {}),
    )


def _module_of(spec: AgentSpec) -> str:
    if spec.kind is Kind.IMPORTED:
        return module_of(spec.name)
    return str(getattr(spec.content, "__module__", "")) if spec.kind is Kind.OBJECT else ""
