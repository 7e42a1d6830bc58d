"""Agents as a user lists them: with labels, and with whole folders of checkpoints."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence

from runnerup.agents.naming.catalogue import AgentSource, held_out_behind, name_of, pinned
from runnerup.agents.naming.labels import split_label
from runnerup.agents.naming.listing import Listed, checkpoints_in
from runnerup.base import checks
from runnerup.base.text import listed
from runnerup.benchmarks.matches.summaries import labels_of
from runnerup.benchmarks.stats.ratings import MOST_AGENTS

Agents = Sequence[AgentSource] | Mapping[str, AgentSource]


@dataclasses.dataclass(frozen=True)
class Entrant:
    name: str  # Its label, if it has one.
    source: AgentSource
    typed: str  # As a command names it.
    run: str = ""  # For a checkpoint: its run's name, and its steps.
    steps: int = 0


def entrants_of(*groups: tuple[str, object, int]) -> list[list[Entrant]]:
    """For each argument's name, value and fewest entries. Files are read now."""
    found = [
        checks.items(name, [*_expanded(name, given)], fewest, MOST_AGENTS)
        for name, given, fewest in groups
    ]
    sources = iter(pinned([each.source for group in found for each in group]))
    return [[dataclasses.replace(each, source=next(sources)) for each in group] for group in found]


def labelled_beside(taken: list[str], entrants: list[Entrant]) -> dict[str, AgentSource]:
    """By labels that avoid those taken: an agent that only shares a name is not rated as that."""
    labels = labels_of([*taken, *(each.name for each in entrants)])[len(taken) :]
    return dict(zip(labels, (each.source for each in entrants), strict=True))


def words_for(entrants: Iterable[Entrant]) -> list[str]:
    """A folder of checkpoints stands once."""
    words: list[str] = []
    for each in entrants:
        if not (each.run and words[-1:] == [each.typed]):
            words.append(each.typed)
    return words


def cautions_about(agents: Iterable[tuple[str, AgentSource]]) -> list[str]:
    return [
        f"Caution: {name} was trained with {listed(held_out)}, which the suite population "
        "holds out. Its figures there can't be compared with other agents'."
        for name, source in agents
        if not isinstance(source, str) and (held_out := held_out_behind(source))
    ]


def _expanded(argument: str, given: object) -> Iterator[Entrant]:
    if isinstance(given, Mapping):
        entries = [Listed(str(label), source) for label, source in given.items()]
    else:
        items = checks.items(argument, given, 0, MOST_AGENTS)
        entries = [
            each if isinstance(each, Listed) else Listed(*split_label(each)) for each in items
        ]
    for entry in entries:
        label, name, stages = entry.label, name_of(entry.source), checkpoints_in(entry.source)
        typed = f"{label}={name}" if label else name
        for steps, path in stages.items():
            run = label or path.resolve().parents[1].name
            yield Entrant(f"{run}@{steps}", entry.vouched(path), typed, run, steps)
        if not stages:
            yield Entrant(label or name, entry.vouched(entry.source), typed)
