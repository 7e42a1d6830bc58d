"""Writing results to their folder."""

import contextlib
import dataclasses
from pathlib import Path
from typing import TypeVar

from runnerup.base.archives import read_archive, write_archive
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import reading
from runnerup.base.writing import require_new
from runnerup.benchmarks.jobs.workspace import Workspace
from runnerup.benchmarks.schema.outcome import (
    AnyResults,
    ExploitResults,
    Payoffs,
    Results,
    SuiteResults,
    SweepResults,
)
from runnerup.benchmarks.schema.results_file import RESULTS_FILE, save_results

_Results = TypeVar("_Results", Results, SuiteResults, ExploitResults, SweepResults)


def finish(results: _Results, space: Workspace, report: bool) -> _Results:
    """`results.json` comes last, since it marks the run as finished."""
    cautions = [*(space.finished.cautions if space.finished else []), *results.cautions]
    results = dataclasses.replace(results, cautions=cautions, digests=space.plan.files)
    if space.folder is not None:
        require_new(space.folder / RESULTS_FILE)
        if report:
            write_report(results, space.folder)
        if isinstance(results, Results) and results.payoffs:
            _save_payoffs(results.payoffs, space.folder / "payoffs.npz")
        save_results(results, space.folder)
    return results


def write_report(results: AnyResults, folder: PathName) -> Path:
    """Write `report.html`, `results.csv`, `tables/` and `figures/`, and return the first.

    It replaces only what a report of the same results wrote. Any other file in its way is a
    `ValueError`, and then nothing is written.
    """
    from runnerup.benchmarks.report.files import write_files  # Matplotlib is slow to import.

    return write_files(results, checked_path("folder", folder))


def _save_payoffs(payoffs: Payoffs, path: Path) -> None:
    """A run that was killed at its very end has saved them already."""
    header = {"format_version": 1, "agents": payoffs.agents}
    with contextlib.suppress(FileNotFoundError, ValueError, KeyError), reading(path, "payoffs"):
        saved, arrays = read_archive(path, 1)
        if (saved, arrays["payoffs"].tolist()) == (header, payoffs.returns):
            return
    require_new(path)
    write_archive(path, header, {"payoffs": payoffs.returns})
