"""`run.json`: what a run is, written once before it starts."""

import dataclasses
import json
import shlex
from pathlib import Path
from typing import Any

from runnerup.envs.catalogue import make_game
from runnerup.envs.core.archives import reading
from runnerup.envs.core.arrays import Json
from runnerup.envs.core.files import checked_format, provenance
from runnerup.envs.core.game import Game
from runnerup.train.config import Config, config_for

FORMAT_VERSION = 1
MANIFEST = "run.json"
_FLAGS = ["steps", "seed", "opponents"]


def manifest_of(game: Game, config: Config) -> Json:
    return {
        "format_version": FORMAT_VERSION,
        **provenance(game, "torch", "stable-baselines3", "sb3-contrib"),
        "command": command_for(game, config),
        "config": dataclasses.asdict(config),
    }


def read_manifest(folder: Path) -> tuple[Game, Config]:
    path = folder / MANIFEST
    if not path.is_file():
        raise ValueError(f"{folder} is not a run's folder: it has no {MANIFEST}")
    with reading(path, "a run's manifest"):
        manifest = checked_format(json.loads(path.read_bytes()), FORMAT_VERSION)
        game = make_game(manifest["game"], **manifest["options"])
        if manifest["game_version"] != game.version:
            raise ValueError(f"it is for {game.name}-v{manifest['game_version']}")
        return game, config_for(game, manifest["config"])


def command_for(game: Game, config: Config) -> str:
    """The command that trains these weights."""
    words = ["runnerup", "train", game.name, "--steps", str(config.steps), "--seed"]
    words += [str(config.seed), "--opponents", *config.opponents]
    words += as_flags("--option", _changes(make_game(game.name).options, game.options))
    changed = _changes(dataclasses.asdict(config_for(game, {})), dataclasses.asdict(config))
    words += as_flags("--set", {key: changed[key] for key in changed if key not in _FLAGS})
    return shlex.join(words)


def as_flags(flag: str, values: Json) -> list[str]:
    return [word for key, value in values.items() for word in (flag, f"{key}={_as_typed(value)}")]


def _changes(usual: Json, given: Json) -> Json:
    return {key: value for key, value in given.items() if value != usual[key]}


def _as_typed(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
