"""What a list of agents may hold beside their plain names: labels, and folders of checkpoints."""

import dataclasses
import os
from collections.abc import Callable
from pathlib import Path

from runnerup.agents.naming.catalogue import AgentSource
from runnerup.agents.policies.weights_file import FILE_IN_RUN
from runnerup.base.paths import checked_path


@dataclasses.dataclass(frozen=True)
class Listed:
    label: str | None
    source: AgentSource
    vouched: Callable[[AgentSource], AgentSource] = lambda source: source


def checkpoints_in(source: object) -> dict[int, Path]:
    """The files of a run's folder `checkpoints`, by their steps and in that order, or else none."""
    if not isinstance(source, str | os.PathLike):
        return {}
    folder = checked_path("an agent's name", source)
    if not os.path.isdir(folder) or (folder / FILE_IN_RUN).exists():  # noqa: PTH112
        return {}
    named = {path.stem.removeprefix("agent-"): path for path in folder.glob("agent-*.npz")}
    return dict(sorted((int(steps), path) for steps, path in named.items() if steps.isdecimal()))
