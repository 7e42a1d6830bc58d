"""`results.json`: any results as JSON, and back."""

import dataclasses
import functools
from pathlib import Path
from typing import Any

import pydantic

from runnerup.base import checks
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import checked_format, read_json, reading
from runnerup.base.validation import in_one_line
from runnerup.base.writing import write_json
from runnerup.benchmarks.schema.games import AnyGame, described
from runnerup.benchmarks.schema.outcome import (
    AnyResults,
    ExploitResults,
    Results,
    SuiteResults,
    SweepResults,
)

FORMAT_VERSION = 2  # Version 1 lacks `about_the_game`.
RESULTS_FILE = "results.json"
MOST_MEGABYTES = 128
_KINDS: dict[str, type] = {
    "benchmark": Results,
    "suite": SuiteResults,
    "exploit": ExploitResults,
    "sweep": SweepResults,
}


def save_results(results: AnyResults, folder: Path) -> None:
    kind = next(name for name, form in _KINDS.items() if isinstance(results, form))
    content = {"format_version": FORMAT_VERSION, "kind": kind, **_as_json(results)}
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
        del checked_format(content, FORMAT_VERSION)["format_version"]
        form = _KINDS[checks.named("kind", content.pop("kind", "benchmark"), _KINDS)]
        with in_one_line(form, "results"):
            results: AnyResults = _validator_of(form).validate_python(content)
    return results


@functools.cache
def _validator_of(form: type) -> pydantic.TypeAdapter[Any]:
    return pydantic.TypeAdapter(form)


def _as_json(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_json(entry) for entry in value]
    if isinstance(value, dict):
        return {key: _as_json(entry) for key, entry in value.items()}
    if not dataclasses.is_dataclass(value):
        return value
    content: dict[str, Any] = {}
    for name in (field.name for field in dataclasses.fields(value)):
        entry = getattr(value, name)
        content |= described(entry) if isinstance(entry, AnyGame) else {name: _as_json(entry)}
    return content
