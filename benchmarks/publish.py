"""Writing results to their folder."""

from pathlib import Path
from typing import TypeVar

from runnerup.benchmarks.outcome import AnyResults
from runnerup.benchmarks.results_file import save_results
from runnerup.envs.core.files import PathName, checked_path

_Results = TypeVar("_Results", bound=AnyResults)


def finish(results: _Results, folder: Path | None, report: bool) -> _Results:
    """`results.json` comes last, since it marks the run as finished."""
    if folder is not None:
        if report:
            write_report(results, folder)
        save_results(results, folder)
    return results


def write_report(results: AnyResults, folder: PathName) -> Path:
    """Write `report.html`, `results.csv`, `tables/` and `figures/`, and return the first."""
    from runnerup.benchmarks.report.files import write_files  # Matplotlib is slow to import.

    return write_files(results, checked_path("folder", folder))
