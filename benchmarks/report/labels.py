"""Short names for agents, in a report alone. The results keep the whole ones."""

import dataclasses
import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import Any

from runnerup.agents.naming.catalogue import is_built_in
from runnerup.agents.naming.searching import split_search
from runnerup.agents.population import PREFIX
from runnerup.base.importing import is_import_path
from runnerup.benchmarks.report.blocks import Section, Table
from runnerup.benchmarks.schema.outcome import AnyResults, Results, SuiteResults

_LONG_NAME = re.compile(
    r"[\w.,:=@+~/\\-]{17,}"
)  # Any other is short already, or a user's own label.


def with_short_names(sections: list[Section], results: AnyResults) -> list[Section]:
    played = results.events.values() if isinstance(results, SuiteResults) else [results]
    short = short_names(
        name for each in played if isinstance(each, Results) for name in _names_in(each)
    )
    if not short:
        return sections
    names = re.compile("|".join(map(re.escape, sorted(short, key=len, reverse=True))))
    first, *later = _replaced(sections, lambda text: names.sub(lambda name: short[name[0]], text))
    rows = [[label, name] for name, label in short.items()]
    legend = Table("names", "The agents' whole names", ["label", "agent"], rows, "", 2, True)
    return [Section(first.title, [*first.blocks, legend]), *later]


def short_names(names: Iterable[str]) -> dict[str, str]:
    """For each long path or `module:name`, its shortest end that no other name has."""
    endings = {name: _endings(name) for name in names}
    shortest = {
        name: next(
            (end for end in ends if sum(end in each for each in endings.values()) == 1), name
        )
        for name, ends in endings.items()
    }
    return {name: short for name, short in shortest.items() if short != name}


def _endings(name: str) -> list[str]:
    if name.startswith(PREFIX):
        return [name.removeprefix(PREFIX), name]
    if not _LONG_NAME.fullmatch(name):
        return [name]
    if search := split_search(name):
        return [search.prefix + end for end in _endings(search.policy)]
    if is_import_path(name):
        return [end for end in (name.partition(":")[2], name) if not is_built_in(end)]
    parts = PurePath(name.removesuffix(".npz").removesuffix("/agent")).parts
    ends = (str(PurePath(*parts[-count:])) for count in range(1, len(parts) + 1))
    return [*(end for end in ends if not is_built_in(end)), name]


def _names_in(results: Results) -> list[str]:
    table = results.cross_play.table if results.cross_play else {}
    return [
        *(each.name for each in results.agents),
        *table,
        *(r for row in table.values() for r in row),
    ]


def _replaced(value: Any, replace: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return replace(value)
    if isinstance(value, list):
        return [_replaced(entry, replace) for entry in value]
    if isinstance(value, dict):
        return {replace(key): _replaced(entry, replace) for key, entry in value.items()}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.replace(
            value, **{k: _replaced(v, replace) for k, v in vars(value).items()}
        )
    return value
