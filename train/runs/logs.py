"""A run's history as CSV and for TensorBoard. Both are made anew from it when a run resumes."""

import csv
import io
import os
import time
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary.writer.record_writer import RecordWriter

from runnerup.base.arrays import Json
from runnerup.base.writing import write_atomically, writing
from runnerup.train.learner.evaluation import is_in_the_curve
from runnerup.train.learner.trainer import Trainer


def write_tables(folder: Path, trainer: Trainer) -> None:
    for name, rows in [("progress.csv", trainer.history), ("curve.csv", trainer.curve)]:
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(["steps", *(k for r in rows for k in r)])))
        writer.writeheader()
        writer.writerows(rows)
        write_atomically(folder / name, text.getvalue().encode())


class Board:
    """Writes as it is called. On a full disk, the thread in torch's own writer dies unheard."""

    def __init__(self, folder: Path, trainer: Trainer) -> None:
        rows = filter(None, [trainer.first_point, *trainer.history])
        folder.mkdir(exist_ok=True)
        ahead_of_the_checkpoint = set(folder.glob("events.out.tfevents.*"))
        self._path = folder / f"events.out.tfevents.{int(time.time())}.{os.getpid()}"
        opening = Event(wall_time=time.time(), file_version="brain.Event:2")
        write_atomically(self._path, _encoded([opening, *map(_event_of, rows)]))
        for older in ahead_of_the_checkpoint - {self._path}:
            older.unlink()

    def add(self, row: Json) -> None:
        """Each event has a checksum, so readers drop one that a kill cuts off."""
        with writing(self._path), self._path.open("ab") as file:
            file.write(_encoded([_event_of(row)]))


def _event_of(row: Json) -> Event:
    event = Event(wall_time=time.time(), step=row["steps"])
    for key, value in row.items():
        if key != "steps":
            group = "curve/" if is_in_the_curve(key) else "train/" * (not key.startswith("league/"))
            event.summary.value.add(tag=group + key, simple_value=value)
    return event


def _encoded(events: list[Event]) -> bytes:
    content = io.BytesIO()
    writer = RecordWriter(content)
    for event in events:
        writer.write(event.SerializeToString())
    return content.getvalue()
