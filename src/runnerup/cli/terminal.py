"""How commands print. Markup is off, so that names and paths stay text."""

import contextlib
from collections.abc import Callable, Iterable, Iterator

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)
from rich.table import Column, Table

from runnerup.base.text import printable

_WIDTH_IN_A_FILE = 200


def print_text(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def print_table(headers: list[str], rows: Iterable[list[str]]) -> None:
    columns = [Column(printable(header), overflow="fold") for header in headers]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(printable, row))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_FILE
    console.print(table)


@contextlib.contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[..., None]]:
    """Yields `update(completed, note=None)`. Work that fails leaves no bar above its error."""
    progress = Progress(
        TextColumn(label, markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        refresh_per_second=4,
    )
    task = progress.add_task("", total=total)

    def update(completed: float | None, note: str | None = None) -> None:
        progress.update(task, completed=completed, description=note)

    # Without a terminal there is nothing to animate, so only the finished bar is printed.
    if progress.console.is_terminal:
        progress.start()
    try:
        yield update
    finally:
        if progress.console.is_terminal:
            progress.live.transient = True
            progress.stop()
    progress.console.print(progress.get_renderable())
