"""A run's folder of checkpoints, which stands for all the agents in it."""

import os
from pathlib import Path

from runnerup.agents.policies.weights_file import FILE_IN_RUN
from runnerup.base.paths import checked_path


def checkpoints_in(source: object) -> dict[int, Path]:
    """The files of a run's folder `checkpoints`, by their steps and in that order, or else none."""
    if not isinstance(source, str | os.PathLike):
        return {}
    folder = checked_path("an agent's name", source)
    if not os.path.isdir(folder) or (folder / FILE_IN_RUN).exists():  # noqa: PTH112
        return {}
    named = {path.stem.removeprefix("agent-"): path for path in folder.glob("agent-*.npz")}
    return dict(sorted((int(steps), path) for steps, path in named.items() if steps.isdecimal()))
