"""`results.json`: any results as JSON, and back."""

import dataclasses
import sys
import types
import typing
from pathlib import Path
from typing import Any

from runnerup.base import checks
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import checked_format, read_json, reading
from runnerup.base.writing import write_json
from runnerup.benchmarks.jobs.workspace import RESULTS_FILE
from runnerup.benchmarks.schema.outcome import (
    AnyResults,
    ExploitResults,
    Results,
    SuiteResults,
    SweepResults,
)
from runnerup.benchmarks.schema.results_fit import check_fit
from runnerup.envs.catalogue import game_with
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import identity_of

FORMAT_VERSION = 1
MOST_MEGABYTES = 128
_KINDS: dict[str, type] = {
    "benchmark": Results,
    "suite": SuiteResults,
    "exploit": ExploitResults,
    "sweep": SweepResults,
}
_LARGEST = 1e100  # Far beyond any result, and still safe to square and to plot.


def save_results(results: AnyResults, folder: Path) -> None:
    kind = next(name for name, form in _KINDS.items() if isinstance(results, form))
    content = {"format_version": FORMAT_VERSION, "kind": kind, **_as_json(results)}
    write_json(folder / RESULTS_FILE, content)


def load_results(path: PathName) -> AnyResults:
    """The results in a `results.json`, or in the folder that holds one."""
    file = checked_path("the results' path", path)
    file = file / RESULTS_FILE if file.is_dir() else file
    content = read_json(file, "results", MOST_MEGABYTES)
    with reading(file, "results"):
        del checked_format(content, FORMAT_VERSION)["format_version"]
        form = _KINDS[checks.named("kind", content.pop("kind", "benchmark"), _KINDS)]
        results: AnyResults = _from_json(form, content, "results")
    return results


def _as_json(value: Any) -> Any:
    if isinstance(value, list):
        return [_as_json(entry) for entry in value]
    if isinstance(value, dict):
        return {key: _as_json(entry) for key, entry in value.items()}
    if not dataclasses.is_dataclass(value):
        return value
    content: dict[str, Any] = {}
    for name, entry in vars(value).items():
        content |= identity_of(entry) if isinstance(entry, Game) else {name: _as_json(entry)}
    return content


def _from_json(form: Any, value: Any, name: str) -> Any:
    """`value` as the type `form`, with every part checked."""
    outer, inner = typing.get_origin(form), typing.get_args(form)
    if outer is types.UnionType:
        return None if value is None else _from_json(inner[0], value, name)
    if outer is list:
        entries = enumerate(checks.items(name, value, 0, sys.maxsize))
        return [_from_json(inner[0], entry, f"{name}[{index}]") for index, entry in entries]
    if outer is dict:
        value = checks.mapping(name, value)
        return {key: _from_json(inner[1], value[key], f"{name}.{key[:60]}") for key in value}
    if form is int:
        return checks.integer(name, value, 0, checks.MAX_SEED)
    if form is float:
        return checks.real(name, value, -_LARGEST, _LARGEST)
    if form is str and not isinstance(value, str):
        raise ValueError(f"{name} must be text, not {checks.shown(value)}")
    return _record_from(form, value, name) if dataclasses.is_dataclass(form) else value


def _record_from(form: Any, value: Any, name: str) -> Any:
    forms = typing.get_type_hints(form)
    required = [
        field.name
        for field in dataclasses.fields(form)
        if field.default is field.default_factory is dataclasses.MISSING
    ]
    of_the_game = ["game_version", "options"] if "game" in forms else []
    given = checks.keys(name, value, required + of_the_game, forms)
    parts = {
        key: _from_json(forms[key], given[key], f"{name}.{key}") for key in forms.keys() & given
    }
    if of_the_game:
        parts["game"] = game = game_with(given["game"], given["options"])
        checks.integer(f"{name}.game_version", given["game_version"], game.version, game.version)
    record = form(**parts)
    check_fit(record, name)
    return record
