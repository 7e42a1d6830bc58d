"""The records in which the kernels of heuristics and of features keep their notes."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from runnerup.base.arrays import Records
from runnerup.envs.core.game import Game
from runnerup.envs.core.spelling import refuse_misspelt
from runnerup.envs.kernels.tables import record_dtype


def prepared(record: type, prepare: Callable[[Game, Any], None] | None, game: Game) -> Records:
    """An array of one record. It is also scratch, so each call into native code gets its own."""
    return np.frombuffer(bytearray(_prepared(record, prepare, game)), record_dtype(record))


@functools.lru_cache(maxsize=64)
def _prepared(record: type, prepare: Callable[[Game, Any], None] | None, game: Game) -> bytes:
    records = np.zeros(1, record_dtype(record))
    if prepare:
        prepare(game, records[0])
    return records.tobytes()


def locate_fields(game: Game, record: Any) -> None:
    """A `Heuristic`'s `prepare`, which fills each field `<name>_at` as in a `Features`' notes."""
    layout = game.observation_layout
    wanted = dict.fromkeys(name for name in record.dtype.names if name.endswith("_at"))
    known = dict.fromkeys((f"{name}_at" for name in layout), object)
    refuse_misspelt(f"a record of {game.name}", wanted, known)
    for name in wanted:
        field = layout.get(name.removesuffix("_at"))
        record[name] = field.start if field else -1
