"""Writing results to their folder."""

import dataclasses
from pathlib import Path
from typing import TypeVar

from runnerup.base.archives import write_archive
from runnerup.base.paths import PathName, checked_path
from runnerup.benchmarks.jobs.workspace import Workspace
from runnerup.benchmarks.schema.outcome import (
    AnyResults,
    ExploitResults,
    Results,
    SuiteResults,
    SweepResults,
)
from runnerup.benchmarks.schema.results_file import save_results

_Results = TypeVar("_Results", Results, SuiteResults, ExploitResults, SweepResults)


def finish(results: _Results, space: Workspace, report: bool) -> _Results:
    """`results.json` comes last, since it marks the run as finished."""
    results = dataclasses.replace(results, cautions=[*space.cautions, *results.cautions])
    if space.folder is not None:
        if report:
            write_report(results, space.folder)
        if isinstance(results, Results) and results.payoffs:
            header = {"format_version": 1, "agents": results.payoffs.agents}
            write_archive(
                space.folder / "payoffs.npz", header, {"payoffs": results.payoffs.returns}
            )
        save_results(results, space.folder)
    return results


def write_report(results: AnyResults, folder: PathName) -> Path:
    """Write `report.html`, `results.csv`, `tables/` and `figures/`, and return the first."""
    from runnerup.benchmarks.report.files import write_files  # Matplotlib is slow to import.

    return write_files(results, checked_path("folder", folder))
