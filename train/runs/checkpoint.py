"""A trainer's whole state in one file of plain arrays, so it is saved entirely or not at all."""

import dataclasses
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.weights_file import description_of
from runnerup.base import checks
from runnerup.base.archives import MAX_MEGABYTES, MOST_ARRAYS, read_archive, write_archive
from runnerup.base.arrays import Json
from runnerup.base.importing import import_paths_in
from runnerup.base.reading import reading
from runnerup.train.learners.learner import blaming_own_classes
from runnerup.train.nested_state import decoded, encoded
from runnerup.train.networks.catalogue import stored_policy
from runnerup.train.play.league import PAST, Member, snapshot_of
from runnerup.train.runs.history import checked_rows, count_parts, rows_after, whole_history
from runnerup.train.runs.migrations import migrated_checkpoint
from runnerup.train.runs.trainer import Trainer
from runnerup.train.settings import ARCHITECTURE

FORMAT_VERSION = 3
_KEYS = ["format_version", "history_parts", "history", "first_point", "league", "learner"]
_SNAPSHOT = re.compile(rf"{PAST}@\d+")
_SPARE_MEGABYTES = 24  # For the header and the archive's own index.
_Groups = dict[str, dict[str, Any]]


@dataclasses.dataclass(frozen=True)
class Checkpoint:
    """A trainer's state between two rollouts. Its arrays are the trainer's until it is copied."""

    header: Json
    arrays: dict[str, Any]

    @property
    def megabytes(self) -> float:
        return float(sum(array.nbytes for array in self.arrays.values()) / 2**20)

    def copy(self) -> "Checkpoint":
        # The order of an array's memory decides how its sums round.
        return Checkpoint(self.header, {key: each.copy("K") for key, each in self.arrays.items()})

    def save(self, path: Path) -> None:
        if self.megabytes > MAX_MEGABYTES - _SPARE_MEGABYTES or len(self.arrays) >= MOST_ARRAYS:
            raise ValueError(
                f"this run's state has {len(self.arrays):,} arrays and {self.megabytes:,.0f} MB, "
                f"but a checkpoint must have under {MOST_ARRAYS:,} and "
                f"{MAX_MEGABYTES - _SPARE_MEGABYTES:,} MB"
            )
        write_archive(path, self.header, self.arrays)


def checkpoint_of(trainer: Trainer) -> Checkpoint:
    state: list[Any] = []
    with blaming_own_classes(trainer.game, trainer.settings, trainer.steps_done):
        saved = trainer.learner.state_dict()
    try:
        learner = encoded(saved, state)
    except TypeError as error:
        raise ValueError(
            f"{trainer.settings.learner}'s state_dict can't be saved: {error}"
        ) from None
    groups: dict[str, Any] = {"state": dict(enumerate(state))}
    league = []
    for index, member in enumerate(trainer.league.members):
        policy = member.spec.content.network if member.spec and member.is_snapshot else None
        league.append([member.name, member.strength, policy and description_of(policy)])
        groups[f"league.{index}"] = policy.arrays() if policy else {}
    header = {
        "format_version": FORMAT_VERSION,
        "history_parts": (parts := count_parts(trainer.history)),
        "history": rows_after(parts, trainer.history),
        "first_point": [trainer.first_point] if trainer.first_point else [],
        "league": league,
        "learner": learner,
    }
    arrays = {f"{group}/{name}": groups[group][name] for group in groups for name in groups[group]}
    return Checkpoint(header, arrays)


def load_checkpoint(path: Path, trainer: Trainer) -> None:
    """Put a new trainer where the saved one was."""
    with reading(path, "a checkpoint"):
        header, arrays = migrated_checkpoint(*read_archive(path, FORMAT_VERSION))
        checks.keys("the header", header, _KEYS)
        groups: _Groups = defaultdict(dict)
        for key, array in arrays.items():
            group, _, name = key.partition("/")
            groups[group][name] = array

        trainer.league.members = _members(header["league"], groups, trainer)
        trainer.history = whole_history(path.parent, header["history_parts"], header["history"])
        trainer.first_point = next(iter(checked_rows(header["first_point"])), {})
        learner = trainer.learner
        state = decoded(header["learner"], groups.pop("state", {}), learner.device)
        if groups:
            raise ValueError(f"it has arrays that belong nowhere: {checks.shown(list(groups))}")
        learner.progress = trainer.progress
        with blaming_own_classes(trainer.game, trainer.settings, trainer.steps_done, ValueError):
            learner.load_state_dict(state)


def _members(league: object, groups: _Groups, trainer: Trainer) -> list[Member]:
    """The run's own opponents, and then its snapshots."""
    fixed = trainer.league.members
    most = len(fixed) + (trainer.settings.snapshots if trainer.league.has_past else 0)
    members = []
    for index, entry in enumerate(checks.items("league", league, max(len(fixed), 1), most)):
        label = f"league[{index}]"
        name, strength, description = checks.items(label, entry, 3)
        if index < len(fixed):
            member = fixed[index]
            checks.one_of(f"{label}'s name", _plainly(str(name)), [_plainly(member.name)])
        elif isinstance(name, str) and _SNAPSHOT.fullmatch(name):
            arrays = groups.pop(f"league.{index}", {})
            member = snapshot_of(_snapshot(description, arrays, trainer), name)
        else:
            raise ValueError(f"{label} must be a snapshot, not {checks.shown(name)}")
        member.strength = checks.real(f"{label}'s strength", strength, 0, 1)
        members.append(member)
    return members


def _plainly(name: str) -> str:
    return name.lower().removeprefix("./")


def _snapshot(description: object, arrays: dict[str, Any], trainer: Trainer) -> NetworkAgent:
    """One with no description is of the run's own architecture. It can name no other code."""
    own = {name: trainer.settings.as_json()[name] for name in ARCHITECTURE}
    stored = dict(checks.mapping("a snapshot", description or own | {"critic": None}))
    if import_paths_in(stored):
        stored |= own
    return NetworkAgent(stored_policy(stored, arrays, trainer.game), greedy=False)
