"""Training settings: these defaults, then the game's file, a user's file, and flags."""

import dataclasses
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runnerup.agents.network import network_sizes
from runnerup.envs.core import checks
from runnerup.envs.core.arrays import Json
from runnerup.envs.core.files import parse_within_limit, read_text, reading
from runnerup.envs.core.game import Game

SELF, PAST, LEAGUE = "self", "past", "league"
_LEAGUE = [SELF, PAST, "heuristic", "random"]


def _between(default: float, low: float, high: float) -> Any:
    return dataclasses.field(default=default, metadata={"range": (low, high)})


@dataclasses.dataclass(frozen=True)
class Config:
    """docs/training.md says what each means."""

    steps: int = _between(1_000_000, 1, 10**12)
    seed: int = _between(0, 0, checks.MAX_SEED)
    device: str = "cpu"
    threads: int = _between(2, 1, 1024)

    opponents: tuple[str, ...] = ("random",)
    snapshots: int = _between(8, 1, 100)
    snapshot_every: int = _between(10, 1, 10**9)

    policy: str = "flat"
    hidden_layers: tuple[int, ...] = (128, 128)
    greedy: bool = True

    shaping: float = _between(0.0, 0, 100)
    reward_scale: float = _between(1.0, 1e-6, 100)
    teacher: str = ""
    teacher_steps: int = _between(0, 0, 10**12)
    teacher_learning_rate: float = _between(3e-3, 0, 1)

    games_per_rollout: int = _between(1024, 1, 2**16)
    batch_size: int = _between(2048, 2, 2**24)
    n_epochs: int = _between(2, 1, 1000)
    learning_rate: float = _between(2e-3, 0, 1)
    ent_coef: float = _between(0.01, 0, 100)
    vf_coef: float = _between(0.5, 0, 100)
    clip_range: float = _between(0.2, 0, 100)
    gae_lambda: float = _between(0.8, 0, 1)
    gamma: float = _between(1.0, 0, 1)

    evaluations: int = _between(10, 0, 10_000)
    evaluation_deals: int = _between(128, 1, 2**16)


_FIELDS = {field.name: field for field in dataclasses.fields(Config)}


def config_for(game: Game, settings: Mapping[str, Any]) -> Config:
    """The game's own settings, changed by `settings`."""
    merged = read_settings(Path(__file__).parent / "configs" / f"{game.name}.toml") | dict(settings)
    checked_names(merged)
    config = Config(**{name: _checked(name, value) for name, value in merged.items()})
    network_sizes(config.policy, game)
    if bool(config.teacher) != (config.teacher_steps > 0):
        raise ValueError("a warm start needs both a teacher and teacher_steps")
    return config


def checked_names(settings: Mapping[str, Any]) -> None:
    for name in settings:
        checks.one_of("setting", name, _FIELDS)


def read_settings(path: str | os.PathLike[str]) -> Json:
    with reading(Path(path), "settings"):
        settings: Json = parse_within_limit(tomllib.loads, read_text(Path(path), megabytes=1))
    return settings


def _checked(name: str, value: Any) -> Any:
    field = _FIELDS[name]
    if field.type is int:
        is_whole = isinstance(value, float) and value.is_integer()  # As 1e6 is read.
        return checks.integer(name, int(value) if is_whole else value, *field.metadata["range"])
    if field.type is float:
        return checks.real(name, value, *field.metadata["range"])
    if field.type is bool:
        return checks.flag(name, value)
    if field.type is str:
        return _text(name, value)
    entries = checks.items(name, value if isinstance(value, list | tuple) else [value], 1, 32)
    if name == "hidden_layers":
        return tuple(checks.integers(name, entries, 1, 4096, 1, 8))
    named = [_text(name, entry) for entry in entries]
    expanded = (member for entry in named for member in (_LEAGUE if entry == LEAGUE else [entry]))
    return tuple(dict.fromkeys(expanded))


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"{name} must be a name, not {checks.shown(value)}")
    return str(os.fspath(value))
