"""A trainer's whole state in one file of plain arrays, so it is saved entirely or not at all."""

import dataclasses
from collections import defaultdict
from pathlib import Path
from typing import Any

from runnerup.agents.naming.versions import as_stored_before
from runnerup.agents.policies.agent import Policy
from runnerup.agents.policies.weights_file import agent_in, description_of, policy_in
from runnerup.base import checks
from runnerup.base.archives import MAX_MEGABYTES, MOST_ARRAYS, read_archive, write_archive
from runnerup.base.arrays import Json
from runnerup.base.importing import import_paths_in, is_import_path
from runnerup.base.reading import reading
from runnerup.train.learners.learner import blaming_own_classes
from runnerup.train.nested_state import decoded, encoded
from runnerup.train.networks.catalogue import stored_policy
from runnerup.train.play.league import SNAPSHOT_NAME, Member, snapshot_of
from runnerup.train.runs.experiments import Experiment
from runnerup.train.runs.history import checked_rows, count_parts, rows_after, whole_history
from runnerup.train.runs.migrations import migrated_checkpoint
from runnerup.train.runs.trainer import Trainer
from runnerup.train.settings import ARCHITECTURE

FORMAT_VERSION = 3
_KEYS = ["format_version", "history_parts", "history", "first_point", "league"]
_KEYS += ["start", "learner"]
_MOST_MEGABYTES = MAX_MEGABYTES - 24  # The rest is for the header and the archive's own index.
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
        write_archive(path, self.header, self.arrays)


def checkpoint_of(trainer: Trainer) -> Checkpoint:
    state: list[Any] = []
    groups: dict[str, Any] = {}

    def kept(group: str, policy: Policy | None, **more: object) -> Json | None:
        groups[group] = policy.arrays() if policy else {}
        return description_of(policy) | more if policy else None

    league = []
    for index, member in enumerate(trainer.league.members):
        agent = member.spec.content if member.spec and member.is_snapshot else None
        snapshot = agent and kept(f"league.{index}", agent.network, greedy=agent.greedy)
        league.append([member.name, member.strength, snapshot])
    header = {
        "format_version": FORMAT_VERSION,
        "history_parts": (parts := count_parts(trainer.history)),
        "history": rows_after(parts, trainer.history),
        "first_point": [trainer.first_point] if trainer.first_point else [],
        "league": league,
        "start": kept("start", trainer.start),  # The learner's `setup` must see it again.
        "learner": _state_of(trainer, state),
    }
    groups["state"] = dict(enumerate(state))
    arrays = {f"{group}/{name}": groups[group][name] for group in groups for name in groups[group]}
    checkpoint = Checkpoint(header, arrays)
    if checkpoint.megabytes > _MOST_MEGABYTES or len(arrays) >= MOST_ARRAYS:
        raise ValueError(
            f"this run's state has {len(arrays):,} arrays and {checkpoint.megabytes:,.0f} MB, but "
            f"a checkpoint must have under {MOST_ARRAYS:,} and {_MOST_MEGABYTES:,} MB. Keep a "
            "buffer in a few large arrays"
        )
    return checkpoint


def _state_of(trainer: Trainer, arrays: list[Any]) -> Any:
    name = f"{trainer.settings.learner}'s state_dict"
    with blaming_own_classes(trainer.game, trainer.settings, trainer.steps_done):
        state = trainer.learner.state_dict()
    try:
        return encoded(dict(checks.mapping(name, state)), arrays)
    except TypeError as error:
        raise ValueError(f"{name} can't be saved: {error}") from None


def load_checkpoint(path: Path, experiment: Experiment) -> Trainer:
    """A new trainer, where the saved one was."""
    with reading(path, "a checkpoint"):
        header, arrays = migrated_checkpoint(*read_archive(path, FORMAT_VERSION))
        checks.keys("the header", header, _KEYS)
        history = whole_history(path.parent, header["history_parts"], header["history"])
    return trainer_from(Checkpoint(header, arrays), experiment, history, path)


def trainer_from(
    checkpoint: Checkpoint, experiment: Experiment, history: list[Json], path: Path
) -> Trainer:
    header, arrays = checkpoint.header, checkpoint.arrays
    with reading(path, "a checkpoint"):
        groups: _Groups = defaultdict(dict)
        for key, array in arrays.items():
            group, _, name = key.partition("/")
            groups[group][name] = array
        start = None
        if header["start"] is not None:
            start = _policy(header["start"], groups.pop("start", {}), experiment)

    trainer = Trainer(experiment, start)
    with reading(path, "a checkpoint"):
        trainer.league.members = _members(header["league"], groups, trainer)
        trainer.history = history
        trainer.first_point = next(iter(checked_rows(header["first_point"])), {})
        state = decoded(header["learner"], groups.pop("state", {}), trainer.learner.device)
        if groups:
            raise ValueError(f"it has arrays that belong nowhere: {checks.shown(list(groups))}")

    trainer.learner.progress = trainer.progress
    with (
        # What goes wrong in a user's own code is more likely that code's fault than the file's.
        blaming_own_classes(trainer.game, trainer.settings, trainer.steps_done)
        if is_import_path(trainer.settings.learner)
        else reading(path, "a checkpoint")
    ):
        trainer.learner.load_state_dict(state)
    return trainer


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
            if as_stored_before(str(name)) != member.name:
                checks.one_of(f"{label}'s name", _plainly(str(name)), [_plainly(member.name)])
        elif isinstance(name, str) and SNAPSHOT_NAME.fullmatch(name):
            policy = _policy(description, groups.pop(f"league.{index}", {}), trainer.experiment)
            member = snapshot_of(agent_in(description, policy), name)
        else:
            raise ValueError(f"{label} must be a snapshot, not {checks.shown(name)}")
        member.strength = checks.real(f"{label}'s strength", strength, 0, 1)
        members.append(member)
    return members


def _plainly(name: str) -> str:
    return name.lower().removeprefix("./")


def _policy(description: object, arrays: dict[str, Any], experiment: Experiment) -> Policy:
    """By default it has the run's own architecture, and it can name no other code than that."""
    own = {name: experiment.settings.as_json()[name] for name in ARCHITECTURE}
    stored = own | dict(checks.mapping("a policy", description))
    if import_paths_in(stored):
        stored |= own
    return policy_in(stored, arrays, experiment.game, stored_policy)
