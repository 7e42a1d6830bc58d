"""What the commands that measure agents have in common. They import the benchmarks late."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from runnerup.base.locks import FolderInUseError
from runnerup.base.text import as_command
from runnerup.cli.arguments import WholeNumber
from runnerup.cli.terminal import print_table, print_text, progress_bar

if TYPE_CHECKING:
    from runnerup.benchmarks.schema.outcome import AnyResults

Workers = Annotated[
    WholeNumber | None,
    Parameter(help="How many jobs run at once; by default, one a core. It changes no result."),
]
Ray = Annotated[
    str | None, Parameter(help="Run the jobs on the Ray cluster at this `host:port`, or `auto`.")
]
IfChanged = Annotated[
    Literal["stop", "redo", "keep"],
    Parameter(
        help="If an agent has changed since an unfinished `--out` began: stop, do its jobs again, "
        "or keep them with a caution in the results."
    ),
]


def where_jobs_run(workers: int | None, ray: str | None) -> dict[str, Any]:
    from runnerup.benchmarks.jobs.local_pool import available_cores

    return {"workers": available_cores() if workers is None and not ray else workers, "ray": ray}


def is_unfinished(folder: Path) -> bool:
    """Whether it holds work from which a run can go on."""
    from runnerup.benchmarks.jobs.plan_file import PLAN_FILE
    from runnerup.benchmarks.schema.results_file import RESULTS_FILE

    begun = (folder / PLAN_FILE).is_file() and any(map(Path.is_dir, folder.iterdir()))
    return begun and not (folder / RESULTS_FILE).exists()


@contextlib.contextmanager
def measured(label: str, folder: Path) -> Iterator[Callable[[float], None]]:
    """A progress bar. Whatever stops the work also says how to go on with it."""
    from runnerup.benchmarks.jobs.finished_work import OtherRunError

    try:
        with progress_bar(label, 1) as update:
            yield update
            update(1)
    except (Exception, KeyboardInterrupt) as error:
        if is_unfinished(folder) and not isinstance(error, OtherRunError | FolderInUseError):
            place = as_command([str(folder)])
            error.add_note(f"(Finished jobs are kept: to go on, run it again with --out {place})")
        raise


def print_results(results: AnyResults, folder: Path | None) -> None:
    print_sections(results)
    if folder is None:
        print_text("Add --out FOLDER for a report, with figures and tables for a paper.")
    else:
        print_text(f"The results are saved in {folder / 'results.json'}")
        print_text(f"The report is {folder / 'report.html'}")


def print_sections(results: AnyResults) -> None:
    from runnerup.benchmarks.report.blocks import Table
    from runnerup.benchmarks.report.sections import sections_of

    first, *later = sections_of(results)
    print_text("", first.title, "")
    for block in first.blocks:
        if isinstance(block, Table) and not block.is_detail:
            print_text(block.title)
            print_table(block.headers, block.rows)
            print_text(*filter(None, [block.note]), "")
        elif isinstance(block, str):
            print_text(block, "")
    for section in later:
        for remark in (block for block in section.blocks if isinstance(block, str)):
            print_text(f"{section.title}: {remark}", "")
