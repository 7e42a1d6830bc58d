"""Several results as one, where they are of the same deals and the same opponents."""

import dataclasses
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from runnerup.agents.naming.labels import split_label
from runnerup.agents.naming.searching import split_search
from runnerup.base import checks
from runnerup.base.paths import PathName
from runnerup.base.text import as_command, as_typed, listed
from runnerup.benchmarks.matches.cross_play import ALONE
from runnerup.benchmarks.schema.games import is_solo
from runnerup.benchmarks.schema.outcome import (
    AgentResult,
    AnyResults,
    CrossPlay,
    Curve,
    ExploitResults,
    Results,
    RunResult,
    SettingResult,
    SuiteResults,
    SweepResults,
)
from runnerup.benchmarks.schema.results_file import kind_of, load_results
from runnerup.benchmarks.stats.ratings import MOST_AGENTS

_UNPAIRED = "For paired differences and ratings, give all the agents to one command."
_Entry = TypeVar("_Entry")
_Table = dict[str, dict[str, AgentResult]]


def combine_results(paths: Sequence[PathName]) -> AnyResults:
    """Saved results of benchmarks, of a suite or of sweeps, side by side as one of that kind.

    They must be of the same deals and opponents, though benchmarks need only share some. Others are
    a `ValueError` that gives the reason. A name that stands for two agents gets its path added.
    """
    parts: dict[str, Any] = {
        str(path): load_results(path) for path in checks.items("results", paths, 2, MOST_AGENTS)
    }
    _require_same(parts, {"kind": kind_of})
    combined: AnyResults
    match next(iter(parts.values())):
        case Results():
            _require_same_deals(parts)
            combined = _benchmarks(parts)
        case SuiteResults():
            combined = suites_as_one(parts)
        case SweepResults():
            combined = _sweeps(parts)
        case ExploitResults():
            raise ValueError("results of exploit can't be combined: each has its own responses")
    origins = [f"{name} is from: {each.command}" for name, each in parts.items()]
    cautions = [caution for each in parts.values() for caution in each.cautions]
    unpaired = [] if isinstance(combined, SweepResults) else [_UNPAIRED]
    return dataclasses.replace(
        combined,
        command=as_command(["runnerup", "report", *parts]),
        versions=_agreed(each.versions for each in parts.values()),
        digests=_agreed(each.digests for each in parts.values()),
        cautions=[*dict.fromkeys(cautions), *origins, *unpaired],
    )


def suites_as_one(parts: Mapping[str, SuiteResults]) -> SuiteResults:
    _require_same(parts, {"suite": _suite_of, "deals": deals_of})
    events = {}
    for event in dict.fromkeys(name for each in parts.values() for name in each.events):
        played = {name: each.events[event] for name, each in parts.items() if event in each.events}
        events[event] = _benchmarks(played)
    skipped = [reason for each in parts.values() for reason in each.skipped]
    return dataclasses.replace(next(iter(parts.values())), events=events, skipped=skipped)


def deals_of(results: SuiteResults) -> int:
    return min((event.deals for event in results.events.values()), default=0)


def _benchmarks(parts: Mapping[str, Results]) -> Results:
    rivals = _shared_rivals(parts)
    table: _Table = {}
    curves, headlines = [], []
    for source, part in parts.items():
        for label, row in _table_of(part).items():
            if not {*rivals} <= {*row}:
                continue
            if name := _added(table, label, source, {rival: row[rival] for rival in rivals}):
                curves += _renamed(part.curves, label, name)
                own = (each for each in part.headlines if each.agent == label)
                headlines += [dataclasses.replace(each, agent=name) for each in own]
    if not table:
        raise ValueError(f"no agent of {listed([*parts])} has met all of {listed(rivals)}")
    first, cross_play = next(iter(parts.values())), CrossPlay(table, [], None)
    return Results(
        first.game, first.deals, first.seed, [], [], cross_play, curves, headlines=headlines
    )


def _sweeps(parts: Mapping[str, SweepResults]) -> SweepResults:
    _require_same(parts, {"suite": _suite_of})
    _require_same_deals(parts)
    _require_same(parts, {"opponents": _rivals_of_runs})
    known: dict[str, SettingResult] = {}
    settings, curves = [], []
    for source, part in parts.items():
        for arm in part.settings:
            if name := _added(known, arm.name, source, arm):
                runs = [_within(source, run) for run in arm.runs]
                settings.append(dataclasses.replace(arm, name=name, runs=runs))
                curves += _renamed(part.curves, arm.name, name)
    return dataclasses.replace(next(iter(parts.values())), settings=settings, curves=curves)


def _renamed(curves: list[Curve], label: str, name: str) -> list[Curve]:
    return [dataclasses.replace(curve, name=name) for curve in curves if curve.name == label]


def _within(source: str, run: RunResult) -> RunResult:
    """Every sweep numbers its runs' folders alike."""
    folder = f"{source}/{run.folder}"
    headlines = [dataclasses.replace(each, agent=folder) for each in run.headlines]
    return dataclasses.replace(run, folder=folder, headlines=headlines)


def _added(known: dict[str, _Entry], label: str, source: str, entry: _Entry) -> str | None:
    """Its name there, or None if it was there already."""
    if known.get(label) == entry:
        return None
    name = f"{label} ({source})" if label in known else label
    known[name] = entry
    return name


def _table_of(results: Results) -> _Table:
    if results.cross_play:
        return results.cross_play.table
    if is_solo(results.game):
        return {each.name: {ALONE: each} for each in results.agents}
    return results.duels


def _rivals_in(results: Results) -> list[str]:
    return [*dict.fromkeys(rival for row in _table_of(results).values() for rival in row)]


def _rivals_of_runs(results: SweepResults) -> dict[str, str]:
    rivals = {rival for arm in results.settings for run in arm.runs for rival in run.against}
    return {rival: _identity(results, rival) for rival in sorted(rivals)}


def _shared_rivals(parts: Mapping[str, Results]) -> list[str]:
    first, *others = map(_rivals_in, parts.values())
    shared = [rival for rival in first if all(rival in each for each in others)]
    same = [r for r in shared if len({_identity(part, r) for part in parts.values()}) == 1]
    if not same:
        others_by_name = f": their {listed(shared)} are different agents" if shared else ""
        raise ValueError(f"{listed([*parts])} have no opponent in common{others_by_name}")
    return same


def _identity(results: AnyResults, label: str) -> str:
    """What a label stands for in the command: a file's digest, or else a name."""
    sources = dict(map(split_label, shlex.split(results.command)))
    name = str(sources.get(label, label))
    if search := split_search(name):  # It has its policy's digest.
        return search.prefix + results.digests.get(name, search.policy)
    run, _, steps = name.rpartition("@")  # A checkpoint, of which the command has only the folder.
    files = [file for file in results.digests if Path(file).name == f"agent-{steps}.npz"]
    if name not in results.digests and files:
        files = [file for file in files if str(sources.get(run, run)) in file] or files
        return " ".join(sorted(results.digests[file] for file in files))
    return results.digests.get(name, name)


def _suite_of(results: SuiteResults | SweepResults) -> str:
    return f"{results.suite}, version {results.suite_version}" if results.suite else "none"


def _require_same_deals(parts: Mapping[str, Results | SweepResults]) -> None:
    _require_same(parts, {"game": lambda each: each.game.id})
    options = dict.fromkeys(key for each in parts.values() for key in each.game.options)
    for key in options:
        _require_same(parts, {key: lambda each, key=key: each.game.options.get(key)})
    _require_same(parts, {"deals": lambda each: each.deals, "seed": lambda each: each.seed})


def _require_same(parts: Mapping[str, Any], facts: Mapping[str, Callable[[Any], object]]) -> None:
    (first, one), *others = parts.items()
    for fact, read in facts.items():
        for name, other in others:
            if read(one) != read(other):
                found = (checks.shortened(as_typed(read(each)), 100) for each in (one, other))
                raise ValueError(
                    f"{first} and {name} can't be compared, since they differ in their {fact}: "
                    f"{' against '.join(found)}"
                )


def _agreed(mappings: Iterable[Mapping[str, str]]) -> dict[str, str]:
    values: dict[str, set[str]] = {}
    for mapping in mappings:
        for key, value in mapping.items():
            values.setdefault(key, set()).add(value)
    return {key: " or ".join(sorted(each)) for key, each in values.items()}
