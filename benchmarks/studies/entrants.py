"""Agents as a user lists them: with labels, and with whole folders of checkpoints."""

import dataclasses
import itertools
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from runnerup.agents.naming.catalogue import (
    AgentSource,
    is_built_in,
    path_as_name,
    resolve_all,
    word_for,
)
from runnerup.agents.naming.labels import join_label, refuse_shared_labels, split_label, with_label
from runnerup.agents.naming.listing import checkpoints_in
from runnerup.agents.naming.spec import AgentSpec
from runnerup.base import checks
from runnerup.base.text import listed
from runnerup.benchmarks.stats.ratings import MOST_AGENTS

Agents = Sequence[AgentSource] | Mapping[str, AgentSource]


@dataclasses.dataclass(frozen=True)
class Entrant:
    spec: AgentSpec
    word: str  # As a command names it.
    run: str = ""  # For a checkpoint: its run's label, and its steps.
    steps: int = 0


@dataclasses.dataclass(frozen=True)
class _Entry:
    label: str | None
    source: AgentSource
    stages: dict[int, Path]  # If it is a folder of checkpoints.

    @property
    def folder(self) -> Path:
        return next(iter(self.stages.values())).parent


def entrants_of(*groups: tuple[str, object, int], trust: bool) -> list[list[Entrant]]:
    """For each argument's name, value and fewest entries. Files are read now."""
    entries = [_entries(*group) for group in groups]
    every = [entry for group in entries for entry in group]
    sources = (each for entry in every for each in entry.stages.values() or [entry.source])
    specs = iter(resolve_all(sources, checks.flag("trust", trust)))
    folders = [entry for entry in every if entry.stages]

    def expanded(entry: _Entry) -> list[Entrant]:
        if not entry.stages:
            spec = with_label(next(specs), entry.label)
            return [Entrant(spec, join_label(entry.label, word_for(spec)))]
        run, word = (
            _run_of(entry, folders),
            join_label(entry.label, path_as_name(str(entry.source))),
        )
        return [
            Entrant(with_label(next(specs), f"{run}@{at}"), word, run, at) for at in entry.stages
        ]

    found = [[each for entry in group for each in expanded(entry)] for group in entries]
    refuse_shared_labels(each.spec for group in found for each in group)
    return found


def by_labels(
    specs: Iterable[AgentSpec], beside: Mapping[str, AgentSpec] | None = None
) -> dict[str, AgentSpec]:
    """With a number after a label that came before, or that stands for another agent `beside`.

    So an agent that only shares an opponent's name is not rated as that opponent.
    """
    labelled: dict[str, AgentSpec] = {}
    for spec in specs:
        numbered = (f"{spec.label} ({copy})" for copy in itertools.count(2))
        label = next(
            each
            for each in itertools.chain([spec.label], numbered)
            if each not in labelled and (beside or {}).get(each, spec).identity == spec.identity
        )
        labelled[label] = spec.labelled(label)
    return labelled


def words_for(entrants: Iterable[Entrant]) -> list[str]:
    """A folder of checkpoints stands once."""
    words: list[str] = []
    for each in entrants:
        if not (each.run and words[-1:] == [each.word]):
            words.append(each.word)
    return words


def cautions_about(specs: Iterable[AgentSpec]) -> list[str]:
    return [
        f"Caution: {spec.label} was trained with {listed(held_out)}, which the suite population "
        "holds out. Its figures there can't be compared with other agents'."
        for spec in specs
        if spec.source.file and (held_out := spec.held_out)
    ]


def _entries(argument: str, given: object, fewest: int) -> list[_Entry]:
    if isinstance(given, Mapping):
        pairs: list[tuple[str | None, AgentSource]] = [(str(k), v) for k, v in given.items()]
    else:
        pairs = [*map(split_label, checks.items(argument, given, 0, MOST_AGENTS))]
    entries = [_Entry(label, source, _stages_in(source)) for label, source in pairs]
    checks.items(argument, range(sum(len(e.stages) or 1 for e in entries)), fewest, MOST_AGENTS)
    return entries


def _stages_in(source: AgentSource) -> dict[int, Path]:
    """A folder with a built-in agent's name is left for `resolve` to refuse."""
    return {} if isinstance(source, str) and is_built_in(source) else checkpoints_in(source)


def _run_of(entry: _Entry, folders: Sequence[_Entry]) -> str:
    """Its label, or else the name of its run's folder, or if another has that too, its own path."""

    def short(each: _Entry) -> str:
        return each.label or each.folder.resolve().parent.name

    others = [
        each
        for each in folders
        if short(each) == short(entry) and each.folder.resolve() != entry.folder.resolve()
    ]
    if shared := [each for each in others if entry.label and each.label]:
        raise ValueError(
            f"the label {checks.shown(entry.label)} would stand for two runs, "
            f"{entry.source} and {shared[0].source}: give each its own"
        )
    if entry.label or not others:
        return short(entry)
    return str(entry.folder.parent if entry.folder.name == "checkpoints" else entry.folder)
