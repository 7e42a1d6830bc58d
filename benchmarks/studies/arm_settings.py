"""From a sweep's arms, grids and shared settings to the settings that each row asks for."""

import dataclasses
import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeAlias

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import parse_toml, read_text, reading
from runnerup.base.text import as_typed
from runnerup.benchmarks.studies import experiments
from runnerup.envs.core.game import Game

MOST_RUNS = 1000
_VARY = "vary"

Arms: TypeAlias = Mapping[str, Any] | PathName
Varied: TypeAlias = dict[str, list[Any]]


@dataclasses.dataclass(frozen=True)
class Row:
    """One point of one arm's grid."""

    arm: str
    own: Json
    varied: Json

    def label(self, shown: Json) -> str:
        parts = [self.arm, *(f"{key}={_typed(value)}" for key, value in shown.items())]
        return ", ".join(filter(None, parts)) or "all runs"


@dataclasses.dataclass(frozen=True)
class ArmTables:
    """Each mapping is an arm's settings, and any other entry is a setting for all of them."""

    content: Json

    @classmethod
    def of(cls, arms: Arms | None) -> Self:
        if arms is None:
            return cls({})
        if isinstance(arms, Mapping):
            return cls(_checked(arms))
        with reading(file := checked_path("arms", arms), "arms"):
            return cls(_checked(parse_toml(read_text(file, megabytes=1))))

    @property
    def shared(self) -> Json:
        return {key: each for key, each in self.content.items() if not isinstance(each, Mapping)}

    def rows(self, seeds: list[int], vary: Varied, settings: Json) -> list[Row]:
        _refuse_repeats({"seeds": seeds})
        if both := vary.keys() & settings.keys():
            raise ValueError(f"{min(both)} is both set and varied")
        tables = {key: self.content[key] for key in self.content if key not in self.shared}
        arms = {name: _split(name, table, vary) for name, table in (tables or {"": {}}).items()}
        if "seed" in {*settings, *self.shared}.union(*({*a, *b} for a, b in arms.values())):
            raise ValueError("seed can't be among the settings: give the runs' seeds as seeds")
        points = sum(math.prod(map(len, grid.values())) for _, grid in arms.values())
        checks.integer("the number of runs", len(seeds) * points, 1, MOST_RUNS)
        return [
            Row(name, own, dict(zip(grid, values, strict=True)))
            for name, (own, grid) in arms.items()
            for values in itertools.product(*grid.values())
        ]


def checked_grid(vary: Mapping[str, Sequence[Any]]) -> Varied:
    grid = {key: checks.items(key, values, 1, MOST_RUNS) for key, values in vary.items()}
    _refuse_repeats(grid)
    return grid


def labelled(game: Game, rows: list[Row], shared: Json, config: PathName | None) -> dict[str, Json]:
    """By labels such as `PPO, n_epochs=2`, with whatever any of them switches off in the recipe."""
    from runnerup.train.recipes import overruled, settings_for

    asked, used = [], []
    for row in rows:
        try:
            asked.append(experiments.with_config(config, shared | row.own | row.varied))
            used.append(settings_for(game, asked[-1]).as_json())
        except ValueError as error:
            if row.arm:
                error.add_note(f"(That is in the arm {checks.shown(row.arm)}.)")
            elif "learner" in row.varied:
                error.add_note(f"(That is for the learner {_typed(row.varied['learner'])}.)")
            raise
    implied = sorted({key for each in asked for key in overruled(game, each)})
    labels = [
        row.label(row.varied | {key: settings[key] for key in implied if key in settings})
        for row, settings in zip(rows, used, strict=True)
    ]
    _refuse_repeats({"the list of the arms' labels": labels})
    return dict(zip(labels, asked, strict=True))


def _checked(arms: Mapping[str, Any]) -> Json:
    for name in arms:
        if not (isinstance(name, str) and name.strip()):
            raise ValueError(f"an arm's name must be text, not {checks.shown(name)}")
    if not any(isinstance(each, Mapping) for each in arms.values()):
        raise ValueError("arms must have a table of settings for each arm, under the arm's name")
    return dict(arms)


def _split(name: str, table: Mapping[str, Any], vary: Varied) -> tuple[Json, Varied]:
    """An arm's fixed settings, and its grid."""
    own = dict(table)
    grid = checked_grid(checks.mapping(f"{name}'s {_VARY}", own.pop(_VARY, {})))
    if twice := (own.keys() & {*grid, *vary}) | (grid.keys() & vary.keys()):
        raise ValueError(f"the arm {checks.shown(name)} sets {min(twice)}, which is also varied")
    return own, grid | vary


def _refuse_repeats(lists: Varied) -> None:
    for name, values in lists.items():
        if len({_typed(value) for value in values}) < len(values):
            raise ValueError(f"{name} has a value twice: {checks.shown(values)}")


def _typed(value: object) -> str:
    return as_typed(experiments.as_named(value))
