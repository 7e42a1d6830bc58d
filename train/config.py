"""Training settings: these defaults, then the game's file, a user's file, and flags."""

import dataclasses
import itertools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runnerup.agents.policies.network import FLAT, PLACEMENTS, network_sizes
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.paths import PathName, checked_path
from runnerup.base.reading import parse_toml, read_text, reading
from runnerup.envs.core.game import Game

SELF, PAST, LEAGUE = "self", "past", "league"
TRAINING_OPPONENTS = [SELF, PAST, LEAGUE]
_LEAGUE = [SELF, PAST, "heuristic", "random"]
MOST_STORED_WEIGHTS = 240_000_000
_COPIES_OF_THE_WEIGHTS = 6  # The policy and the value function, each with Adam's two moments.


def _between(default: float, low: float, high: float) -> Any:
    return dataclasses.field(default=default, metadata={"range": (low, high)})


@dataclasses.dataclass(frozen=True)
class Config:
    """docs/training.md says what each means."""

    steps: int = _between(1_000_000, 1, 10**12)
    seed: int = _between(0, 0, checks.MAX_SEED)
    device: str = "cpu"
    threads: int = _between(1, 1, 1024)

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
    _check_network_size(game, config)
    game._checked_batch_size(config.games_per_rollout, "games_per_rollout (the batch size)")
    if bool(config.teacher) != (config.teacher_steps > 0):
        raise ValueError("a warm start needs both a teacher and teacher_steps")
    return config


def checked_names(settings: Mapping[str, Any]) -> None:
    for name in settings:
        checks.one_of("setting", name, _FIELDS)


def read_settings(path: PathName) -> Json:
    file = checked_path("config", path)
    with reading(file, "settings"):
        settings = parse_toml(read_text(file, megabytes=1))
        checked_names(settings)
        for name, value in settings.items():
            _checked(name, value)  # Here, so that an error names the file.
    return settings


def _check_network_size(game: Game, config: Config) -> None:
    """Or the run would write a checkpoint that is too large to resume from."""
    inputs, outputs = network_sizes(config.policy, game)
    widths = [inputs, *config.hidden_layers, outputs]
    weights = sum((before + 1) * after for before, after in itertools.pairwise(widths))
    copies = _COPIES_OF_THE_WEIGHTS + config.snapshots * (PAST in config.opponents)
    if weights * copies > MOST_STORED_WEIGHTS:
        raise ValueError(
            f"hidden_layers has {weights:,} weights, and a checkpoint holds them {copies} times: "
            f"that is over the network size limit of {MOST_STORED_WEIGHTS:,}"
        )


def _checked(name: str, value: Any) -> Any:
    field = _FIELDS[name]
    if field.type is int:
        label = f"{name} (the batch size)" if name == "games_per_rollout" else name
        return checks.integer(label, _whole(value), *field.metadata["range"])
    if field.type is float:
        return checks.real(name, value, *field.metadata["range"])
    if field.type is bool:
        return checks.flag(name, value)
    if name == "policy":
        return checks.named(name, value, [FLAT, PLACEMENTS])
    if field.type is str:
        return _text(name, value).lower() if name == "device" else _text(name, value)
    given = value if checks.is_list(value) else [value]
    if name == "hidden_layers":
        widths = [_whole(width) for width in checks.items(name, given, 1, 8)]
        return tuple(checks.integers(name, widths, 1, 4096, len(widths)))
    named = [_text(name, entry) for entry in checks.items(name, given, 1, 32)]
    named = [entry.lower() if entry.lower() in [LEAGUE, *_LEAGUE] else entry for entry in named]
    expanded = (member for entry in named for member in (_LEAGUE if entry == LEAGUE else [entry]))
    return tuple(dict.fromkeys(expanded))


def _whole(value: object) -> object:
    """1e6 is read as a float."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _text(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"{name} must be a name, not {checks.shown(value)}")
    return str(os.fspath(value))
