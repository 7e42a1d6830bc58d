"""A trainer's whole state in one file of plain arrays, so it is saved entirely or not at all."""

import dataclasses
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.base import checks
from runnerup.base.archives import read_archive, write_archive
from runnerup.base.arrays import Json
from runnerup.base.reading import reading
from runnerup.train.learner.league import PAST, Member
from runnerup.train.learner.optimizers import load_optimizer
from runnerup.train.learner.trainer import Trainer
from runnerup.train.policies.modules import arrays_of, load_arrays
from runnerup.train.runs.attributes import load_attributes, saved_attributes
from runnerup.train.runs.history import checked_rows, count_parts, rows_after, whole_history
from runnerup.train.runs.trees import decoded, encoded

FORMAT_VERSION = 2
_KEYS = ["format_version", "history", "league"]
_SNAPSHOT = re.compile(rf"{PAST}@\d+")
_Groups = dict[str, dict[str, Any]]


@dataclasses.dataclass(frozen=True)
class Checkpoint:
    """A copy of a trainer's state between two rollouts, which can be saved whatever comes next."""

    header: Json
    arrays: dict[str, Any]

    def save(self, path: Path) -> None:
        write_archive(path, self.header, self.arrays)


def checkpoint_of(trainer: Trainer) -> Checkpoint:
    policy, members = trainer.model.policy, trainer.league.members
    state: list[Any] = []
    header = {
        "format_version": FORMAT_VERSION,
        "history_parts": (parts := count_parts(trainer.history)),
        "history": rows_after(parts, trainer.history),
        "first_point": [trainer.first_point] if trainer.first_point else [],
        "league": [[member.name, member.strength] for member in members],
        "optimizer": encoded(policy.optimizer.state_dict(), state),
        "attributes": saved_attributes(trainer, state),
    }
    groups: dict[str, Any] = {"policy": arrays_of(policy), "state": dict(enumerate(state))}
    for index, member in enumerate(members):
        if member.is_snapshot and isinstance(member.source, NetworkAgent):
            groups[f"league.{index}"] = member.source.network.arrays()
    arrays = {f"{group}/{name}": groups[group][name] for group in groups for name in groups[group]}
    # The order of an array's memory decides how its sums round.
    return Checkpoint(header, {name: array.copy(order="K") for name, array in arrays.items()})


def load_checkpoint(path: Path, trainer: Trainer) -> None:
    """Put a new trainer where the saved one was."""
    with reading(path, "a checkpoint"):
        header, arrays = read_archive(path, FORMAT_VERSION)
        groups: _Groups = defaultdict(dict)
        for key, array in arrays.items():
            group, _, name = key.partition("/")
            groups[group][name] = array

        policy, is_stock = trainer.model.policy, not trainer.settings.algorithm
        load_arrays(policy, groups.pop("policy", {}))
        if header["format_version"] == 1:
            checks.keys("the header", header, _KEYS)
            load_optimizer(policy.optimizer, is_stock, _adam_of_version_1(groups))
        else:
            checks.keys(
                "the header",
                header,
                [*_KEYS, "optimizer", "attributes"],
                ["first_point", "history_parts"],
            )
            state = groups.pop("state", {})
            load_optimizer(policy.optimizer, is_stock, decoded(header["optimizer"], state))
            load_attributes(trainer, header["attributes"], state)
        trainer.league.members = _members(header["league"], groups, trainer)
        trainer.history = whole_history(
            path.parent, header.get("history_parts", 0), header["history"]
        )
        trainer.first_point = next(iter(checked_rows(header.get("first_point", []))), {})
        trainer.model.num_timesteps = trainer.steps_done
        if groups:
            raise ValueError(f"it has arrays that belong nowhere: {checks.shown(list(groups))}")


def _adam_of_version_1(groups: _Groups) -> Json:
    """It had a group of arrays for each parameter."""
    state = {
        int(group.partition(".")[2]): {
            name: torch.tensor(array) for name, array in groups.pop(group).items()
        }
        for group in list(groups)
        if re.fullmatch(r"optimizer\.\d{1,9}", group)
    }
    return {"state": state}


def _members(league: object, groups: _Groups, trainer: Trainer) -> list[Member]:
    """The run's own opponents, and then its snapshots: a checkpoint can name no other code."""
    fixed = trainer.league.members
    most = len(fixed) + trainer.settings.snapshots * trainer.league.has_past
    members = []
    for index, entry in enumerate(checks.items("league", league, max(len(fixed), 1), most)):
        label = f"league[{index}]"
        name, strength = checks.items(label, entry, 2)
        if index < len(fixed):
            member = fixed[index]
            # In letter case alone it may differ from the settings, as they are read now.
            checks.one_of(f"{label}'s name", str(name).lower(), [member.name.lower()])
        elif isinstance(name, str) and _SNAPSHOT.fullmatch(name):
            policy = trainer.architecture.from_arrays(groups.pop(f"league.{index}", {}))
            member = Member(name, NetworkAgent(policy, greedy=False), is_snapshot=True)
        else:
            raise ValueError(f"{label} must be a snapshot, not {checks.shown(name)}")
        member.strength = checks.real(f"{label}'s strength", strength, 0, 1)
        members.append(member)
    return members
