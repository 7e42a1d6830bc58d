"""Our published baselines, for the report of a suite."""

import dataclasses
from pathlib import Path

from runnerup.benchmarks.report.combining import deals_of, suites_as_one
from runnerup.benchmarks.schema.outcome import Results, SuiteResults
from runnerup.benchmarks.schema.results_file import load_results

_RESULTS = Path(__file__).parents[1] / "results"


def with_published(results: SuiteResults) -> SuiteResults:
    """In the events that it has, if it played the same deals, and less those that it played."""
    name = f"{results.suite}-v{results.suite_version}"
    if name not in (each.name for each in _RESULTS.iterdir()):
        return results
    ours = load_results(_RESULTS / name)
    if not isinstance(ours, SuiteResults) or _terms(ours) != _terms(results):
        return results
    events = {
        name: others
        for name, event in results.events.items()
        if name in ours.events and (others := _less(ours.events[name], event))
    }
    if not events:
        return results
    return suites_as_one({"yours": results, "published": dataclasses.replace(ours, events=events)})


def _terms(results: SuiteResults) -> tuple[str, int, int]:
    return results.suite, results.suite_version, deals_of(results)


def _less(ours: Results, theirs: Results) -> Results | None:
    if not (ours.cross_play and theirs.cross_play):
        return None
    labels = {
        a: f"{a} (published)" for a in ours.cross_play.table if a not in theirs.cross_play.table
    }
    table = {label: ours.cross_play.table[agent] for agent, label in labels.items()}
    headlines = [
        dataclasses.replace(each, agent=labels[each.agent])
        for each in ours.headlines
        if each.agent in labels
    ]
    cross_play = dataclasses.replace(ours.cross_play, table=table)
    return dataclasses.replace(ours, cross_play=cross_play, headlines=headlines) if table else None
