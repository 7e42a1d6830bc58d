"""A run's history as CSV and for TensorBoard. Both are made anew from it when a run resumes."""

import csv
import io
from pathlib import Path

from torch.utils.tensorboard import SummaryWriter

from runnerup.envs.core.arrays import Json
from runnerup.envs.core.files import write_atomically


def write_tables(folder: Path, history: list[Json]) -> None:
    curve = [
        {key: value for key, value in row.items() if key == "steps" or "_against_" in key}
        for row in history
        if is_evaluated(row)
    ]
    for name, rows in [("progress.csv", history), ("curve.csv", curve)]:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(["steps", *(k for r in rows for k in r)])))
        writer.writeheader()
        writer.writerows(rows)
        write_atomically(folder / name, text.getvalue().encode())


def is_evaluated(row: Json) -> bool:
    return any("_against_" in key for key in row)


class Board:
    def __init__(self, folder: Path, history: list[Json]) -> None:
        for ahead_of_the_checkpoint in folder.glob("events.out.tfevents.*"):
            ahead_of_the_checkpoint.unlink()
        self._writer = SummaryWriter(str(folder), flush_secs=10)
        for row in history:
            self.add(row)

    def add(self, row: Json) -> None:
        for key, value in row.items():
            if key != "steps":
                group = "curve" if "_against_" in key else "train"
                self._writer.add_scalar(f"{group}/{key}", value, row["steps"])

    def close(self) -> None:
        self._writer.close()
