"""A stored run names code. None of it is imported or called unless its user vouches for the run."""

from collections.abc import Collection
from pathlib import Path

import torch
from stable_baselines3.common.base_class import BaseAlgorithm

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.importing import already_imported, import_paths_in
from runnerup.train.learners.learner import Learner
from runnerup.train.settings import AGENT_ROLES

IF_YOU_TRUST_IT = "If you trust the run, pass --trust, or in Python trust=True"
_PARTS_OF_A_LEARNER = Learner, torch.nn.Module, torch.optim.Optimizer, BaseAlgorithm


def refuse_strange_code(config: Json, run: Path, unused: Collection[str] = ()) -> None:
    """A class that this process has imported already, and that suits its role, is no stranger."""
    for name in (name for name in config if name not in unused):
        for path in import_paths_in(config[name]):
            if not _suits(already_imported(path), name):
                raise ValueError(
                    f"{run} names {checks.shown(path)}, and loading it imports that code. "
                    + IF_YOU_TRUST_IT
                )


def _suits(code: object, setting: str) -> bool:
    if not isinstance(code, type):
        return False
    return hasattr(code, "act") if setting in AGENT_ROLES else issubclass(code, _PARTS_OF_A_LEARNER)
