"""A run's history as CSV and for TensorBoard. Trouble with these never stops training."""

import csv
import io
import os
import re
import time
import warnings
from abc import ABC, abstractmethod
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter

from runnerup.base.archives import MAX_MEGABYTES
from runnerup.base.arrays import Json
from runnerup.base.locks import check_still_held
from runnerup.base.reading import read_text
from runnerup.base.writing import write_atomically
from runnerup.train.runs.evaluation import is_in_the_curve

_EVENTS = "events.out.tfevents."


def last_steps(table: Path) -> int:
    """Of a `Table`'s file, or 0. A kill may have cut its last row short."""
    text = read_text(table, MAX_MEGABYTES) if table.is_file() else ""
    return max(map(int, re.findall(r'^"?(\d{1,18})\b', text, re.MULTILINE)), default=0)


class _Log(ABC):
    """A file that rows are appended to. It is made anew if it is not as this left it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._size: int | None = None
        self._count = 0
        self._has_warned = False

    def update(self, rows: list[Json]) -> None:
        """`rows` are all that there are, and begin with those of the last call."""
        check_still_held(self._path)
        size, self._size = self._size, None
        try:
            is_ours = self._path.is_file() and self._path.stat().st_size == size
            more = self._continuation(rows[self._count :]) if is_ours else None
            if more is None:
                self._begin(rows)
            else:
                with self._path.open("ab") as file:
                    file.write(more)
            self._size, self._count = self._path.stat().st_size, len(rows)
        except OSError as error:
            if not self._has_warned:
                warnings.warn(f"training goes on, but {self._path} lags: {error}", stacklevel=1)
            self._has_warned = True

    @abstractmethod
    def _begin(self, rows: list[Json]) -> None: ...

    @abstractmethod
    def _continuation(self, rows: list[Json]) -> bytes | None:
        """None if they don't fit the file."""


class Table(_Log):
    def _begin(self, rows: list[Json]) -> None:
        self._columns = dict.fromkeys(["steps", *(key for row in rows for key in row)])
        header = {column: column for column in self._columns}
        write_atomically(self._path, self._lines([header, *rows]))

    def _continuation(self, rows: list[Json]) -> bytes | None:
        has_columns = all(row.keys() <= self._columns.keys() for row in rows)
        return self._lines(rows) if has_columns else None

    def _lines(self, rows: list[Json]) -> bytes:
        text = io.StringIO()
        csv.DictWriter(text, self._columns).writerows(filter(None, rows))
        return text.getvalue().encode()


class Board(_Log):
    """Writes as it is called. On a full disk, the thread in torch's own writer dies unheard.

    A running TensorBoard loses a run whose file is deleted, so older files stay. A new one begins
    with a restart, which makes readers drop all that they hold from that step on.
    """

    def __init__(self, folder: Path, restored: list[Json]) -> None:
        super().__init__(folder / _EVENTS)
        # Earlier files have all the rows that the checkpoint has, and perhaps more.
        self._logged = len(restored) if any(folder.glob(f"{_EVENTS}*")) else 0

    def _begin(self, rows: list[Json]) -> None:
        logged, self._logged = self._logged, 0
        seconds, nanoseconds = divmod(time.time_ns(), 10**9)  # Files are read in order of name.
        self._path = self._path.with_name(f"{_EVENTS}{seconds}.{nanoseconds:09}.{os.getpid()}")
        self._path.parent.mkdir(exist_ok=True)
        step = rows[logged - 1]["steps"] + 1 if logged else 0
        opening = Event(wall_time=time.time(), file_version="brain.Event:2")
        restart = Event(wall_time=time.time(), step=step)
        restart.session_log.status = SessionLog.START
        write_atomically(
            self._path, _encoded([opening, restart]) + self._continuation(rows[logged:])
        )

    def _continuation(self, rows: list[Json]) -> bytes:
        """Each event has a checksum, so readers drop one that a kill cuts off."""
        return _encoded([_event_of(row) for row in rows if row])


def _event_of(row: Json) -> Event:
    event = Event(wall_time=time.time(), step=row["steps"])
    for key, value in row.items():
        if key != "steps":
            group = "curve/" if is_in_the_curve(key) else "train/"
            tag = key if key.startswith("league/") else group + key
            event.summary.value.add(tag=tag, simple_value=value)
    return event


def _encoded(events: list[Event]) -> bytes:
    content = io.BytesIO()
    writer = RecordWriter(content)
    for event in events:
        writer.write(event.SerializeToString())
    return content.getvalue()
