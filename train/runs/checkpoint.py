"""A trainer's whole state in one file of plain arrays, so it is saved entirely or not at all."""

import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

from runnerup.agents.policies.weights_file import arrays_of, network_from
from runnerup.base import checks
from runnerup.base.archives import read_archive, write_archive
from runnerup.base.arrays import Json
from runnerup.base.reading import reading
from runnerup.train.config import PAST
from runnerup.train.learner.league import Member
from runnerup.train.learner.trainer import Trainer

FORMAT_VERSION = 1
_SNAPSHOT = re.compile(rf"{PAST}@\d+")
_COLUMN = re.compile(r"[ -~]+")
_LARGEST = float(np.finfo(np.float32).max)  # TensorBoard keeps no more.
_MOST_STEPS = 2**63 - 1
_Groups = dict[str, dict[str, Any]]


def save_checkpoint(path: Path, trainer: Trainer) -> None:
    policy, members = trainer.model.policy, trainer.league.members
    tensors = {f"policy/{name}": tensor for name, tensor in policy.state_dict().items()}
    for parameter, moments in policy.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{parameter}/{name}": tensor for name, tensor in moments.items()}
    arrays = {name: tensor.numpy(force=True) for name, tensor in tensors.items()}
    for index, member in enumerate(members):
        if member.network is not None:
            layers = arrays_of(member.network)
            arrays |= {f"league.{index}/{name}": array for name, array in layers.items()}
    header = {
        "format_version": FORMAT_VERSION,
        "history": trainer.history,
        "league": [[member.name, member.strength] for member in members],
    }
    write_archive(path, header, arrays)


def load_checkpoint(path: Path, trainer: Trainer) -> None:
    """Put a new trainer where the saved one was."""
    with reading(path, "a checkpoint"):
        header, arrays = read_archive(path, FORMAT_VERSION)
        checks.keys("the header", header, ["format_version", "history", "league"])
        groups: _Groups = defaultdict(dict)
        for key, array in arrays.items():
            if array.dtype != np.float32 or not np.isfinite(array).all():
                raise ValueError(f"{checks.shown(key)} holds something other than finite float32")
            group, _, name = key.partition("/")
            groups[group][name] = array

        _load_model(groups, trainer)
        trainer.league.members = _members(header["league"], groups, trainer)
        trainer.history = _history(header["history"])
        if groups:
            raise ValueError(f"it has arrays that belong nowhere: {checks.shown(list(groups))}")


def _load_model(groups: _Groups, trainer: Trainer) -> None:
    policy = trainer.model.policy
    shapes = {name: tuple(tensor.shape) for name, tensor in policy.state_dict().items()}
    policy.load_state_dict(_tensors(groups, "policy", shapes))
    moments = {}
    for index, parameter in enumerate(policy.optimizer.param_groups[0]["params"]):
        if (group := f"optimizer.{index}") in groups:  # Adam has none until its first step.
            shapes = {"step": (), **dict.fromkeys(["exp_avg", "exp_avg_sq"], (*parameter.shape,))}
            moments[index] = saved = _tensors(groups, group, shapes)
            if saved["step"] < 0 or (saved["exp_avg_sq"] < 0).any():
                raise ValueError(f"{group} has a negative count or variance")
    policy.optimizer.load_state_dict(policy.optimizer.state_dict() | {"state": moments})


def _tensors(
    groups: _Groups, group: str, shapes: dict[str, tuple[int, ...]]
) -> dict[str, torch.Tensor]:
    arrays = checks.keys(group, groups.pop(group, {}), shapes)
    for name, array in arrays.items():
        if array.shape != shapes[name]:
            raise ValueError(
                f"{group}/{name} has shape {array.shape}, but the settings need {shapes[name]}"
            )
    return {name: torch.tensor(array) for name, array in arrays.items()}


def _members(league: object, groups: _Groups, trainer: Trainer) -> list[Member]:
    """The run's own opponents, and then its snapshots: a checkpoint can name no other code."""
    config, fixed = trainer.config, [member.name for member in trainer.league.members]
    most = len(fixed) + config.snapshots * (PAST in config.opponents)
    members = []
    for index, entry in enumerate(checks.items("league", league, max(len(fixed), 1), most)):
        label = f"league[{index}]"
        name, strength = checks.items(label, entry, 2)
        member = Member(name, checks.real(f"{label}'s strength", strength, 0, 1))
        if index < len(fixed):
            # In letter case alone it may differ from the settings, as they are read now.
            checks.one_of(f"{label}'s name", str(name).lower(), [fixed[index].lower()])
            member.name = fixed[index]
        elif isinstance(name, str) and _SNAPSHOT.fullmatch(name):
            layers = groups.pop(f"league.{index}", {})
            member.network = network_from(layers, config.policy, trainer.game)
        else:
            raise ValueError(f"{label} must be a snapshot, not {checks.shown(name)}")
        members.append(member)
    return members


def _history(history: object) -> list[Json]:
    rows, steps = checks.items("history", history, 0, sys.maxsize), 0
    for index, row in enumerate(rows):
        label = f"history[{index}]"
        for key, value in checks.mapping(label, row).items():
            if not _COLUMN.fullmatch(key):
                raise ValueError(f"{label} has the key {checks.shown(key)}")
            checks.real(f"{label}.{key}", value, -_LARGEST, _LARGEST)
        steps = checks.integer(f"{label}.steps", row.get("steps"), steps, _MOST_STEPS)
    return rows
