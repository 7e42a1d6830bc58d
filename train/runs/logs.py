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
from runnerup.train.learner.updates import IN_THE_CURVE


def write_tables(folder: Path, history: list[Json]) -> None:
    curve = [
        {key: value for key, value in row.items() if key == "steps" or IN_THE_CURVE in key}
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
    return any(IN_THE_CURVE in key for key in row)


class Board:
    """Writes as it is called. On a full disk, the thread in torch's own writer dies unheard."""

    def __init__(self, folder: Path, history: list[Json]) -> None:
        folder.mkdir(exist_ok=True)
        ahead_of_the_checkpoint = set(folder.glob("events.out.tfevents.*"))
        self._path = folder / f"events.out.tfevents.{int(time.time())}.{os.getpid()}"
        opening = Event(wall_time=time.time(), file_version="brain.Event:2")
        write_atomically(self._path, _encoded([opening, *map(_event_of, history)]))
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
            group = "curve" if IN_THE_CURVE in key else "train"
            event.summary.value.add(tag=f"{group}/{key}", simple_value=value)
    return event


def _encoded(events: list[Event]) -> bytes:
    content = io.BytesIO()
    writer = RecordWriter(content)
    for event in events:
        writer.write(event.SerializeToString())
    return content.getvalue()
