"""`results.json`: any results as JSON, and back."""

import dataclasses
import functools
import math
from pathlib import Path
from typing import Any

import pydantic

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import checked_format, read_json, reading
from runnerup.base.validation import in_one_line
from runnerup.base.writing import write_json
from runnerup.benchmarks.schema.games import AnyGame, described, is_solo, with_game
from runnerup.benchmarks.schema.outcome import (
    AnyResults,
    ExploitResults,
    Results,
    SuiteResults,
    SweepResults,
)
from runnerup.benchmarks.stats.intervals import Estimate

FORMAT_VERSION = 3
RESULTS_FILE = "results.json"
MOST_MEGABYTES = 128
_KINDS: dict[str, type] = {
    "benchmark": Results,
    "suite": SuiteResults,
    "exploit": ExploitResults,
    "sweep": SweepResults,
}


def kind_of(results: AnyResults) -> str:
    return next(name for name, form in _KINDS.items() if isinstance(results, form))


def save_results(results: AnyResults, folder: Path) -> None:
    content = {"format_version": FORMAT_VERSION, "kind": kind_of(results), **as_json(results)}
    write_json(folder / RESULTS_FILE, content)


def load_results(path: PathName) -> AnyResults:
    """The results in a `results.json`, or in the folder that holds one.

    They open even if their game is not installed. Their `game` then can't be played, but has its
    `name`, `version`, `id`, `title`, `options` and `num_players`.
    """
    file = checked_path("the results' path", path)
    file = file / RESULTS_FILE if file.is_dir() else file
    content = read_json(file, "results", MOST_MEGABYTES)
    with reading(file, "results"):
        if checked_format(content, FORMAT_VERSION).pop("format_version") < FORMAT_VERSION:
            content = _migrated(content)
        form = _KINDS[checks.named("kind", content.pop("kind", None), _KINDS)]
        with in_one_line(form, "results"):
            results: AnyResults = _validator_of(form).validate_python(content)
    return results


def _migrated(old: Json) -> Json:
    """From version 1 or 2. It only adds, and a field that it leaves out has its default."""
    added = {"kind": "benchmark"}
    if old.get("kind") == "exploit":
        added["measure"] = "return" if is_solo(with_game(old)["game"]) else "win share"
    return added | old


@functools.cache
def _validator_of(form: type) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(form)


def as_json(value: Any) -> Any:
    if isinstance(value, list):
        return [as_json(entry) for entry in value]
    if isinstance(value, dict):
        return {key: as_json(entry) for key, entry in value.items()}
    if isinstance(value, Estimate):
        return {name: None if math.isinf(end) else end for name, end in vars(value).items()}
    if not dataclasses.is_dataclass(value):
        return value
    content: dict[str, Any] = {}
    for name in (field.name for field in dataclasses.fields(value)):
        entry = getattr(value, name)
        content |= described(entry) if isinstance(entry, AnyGame) else {name: as_json(entry)}
    return content
