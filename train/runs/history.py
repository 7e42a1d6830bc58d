"""A run's history, a row for each rollout. Old rows go to files of their own, which never change.

So the checkpoint holds only the latest, and saving takes no longer as the run goes on.
"""

import sys
import warnings
from pathlib import Path

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.reading import checked_format, read_json, reading
from runnerup.base.writing import write_json
from runnerup.train.runs.figures import COLUMN, LARGEST_FIGURE

FORMAT_VERSION = 1
FOLDER = "history"
ROWS_A_PART = 1000
_MOST_PARTS = 100_000
_MOST_STEPS = 2**63 - 1


def count_parts(history: list[Json]) -> int:
    """The last row always stays in the checkpoint, which is then all that resuming needs."""
    return max(len(history) - 1, 0) // ROWS_A_PART


def rows_after(parts: int, history: list[Json]) -> list[Json]:
    return history[parts * ROWS_A_PART :]


def save_parts(run: Path, history: list[Json], first: int) -> None:
    for part in range(first, count_parts(history)):
        (run / FOLDER).mkdir(exist_ok=True)
        rows = history[part * ROWS_A_PART : (part + 1) * ROWS_A_PART]
        write_json(_path_of(run, part), {"format_version": FORMAT_VERSION, "rows": rows})


def whole_history(run: Path, parts: object, latest: object) -> list[Json]:
    """A part that is lost gives empty rows, which keep the count of the rollouts."""
    count, earlier, losses = checks.integer("history_parts", parts, 0, _MOST_PARTS), [], []
    rows = checked_rows(checks.items("history", latest, min(count, 1), sys.maxsize))
    for part in range(count):
        try:
            earlier += _part(_path_of(run, part))
        except (OSError, ValueError) as error:
            earlier += [{}] * ROWS_A_PART
            losses.append(str(error))
    if losses:
        warnings.warn(f"the logs will lack some early rollouts: {losses[0]}", stacklevel=1)
    return earlier + rows


def checked_rows(history: object) -> list[Json]:
    rows, steps = checks.items("history", history, 0, sys.maxsize), 0
    for index, row in enumerate(rows):
        label = f"history[{index}]"
        for key, value in checks.mapping(label, row).items():
            if not COLUMN.fullmatch(key):
                raise ValueError(f"{label} has the key {checks.shown(key)}")
            checks.real(f"{label}.{key}", value, -LARGEST_FIGURE, LARGEST_FIGURE)
        steps = checks.integer(f"{label}.steps", row.get("steps"), steps, _MOST_STEPS)
    return rows


def _part(path: Path) -> list[Json]:
    content = read_json(path, "a run's history", megabytes=128)
    with reading(path, "a run's history"):
        rows = checked_format(content, FORMAT_VERSION)["rows"]
        return checked_rows(checks.items("rows", rows, ROWS_A_PART))


def _path_of(run: Path, part: int) -> Path:
    return run / FOLDER / f"part-{part}.json"
