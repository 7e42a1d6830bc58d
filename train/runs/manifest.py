"""`run.json`: what a run is, written once before it starts."""

import dataclasses
import shlex
from pathlib import Path

from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.reading import checked_format, parse_json, read_text, reading
from runnerup.envs.catalogue import stored_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import (
    as_flags,
    changed_options,
    changes,
    identity_of,
    versions_with,
)
from runnerup.train.config import Config, config_for

FORMAT_VERSION = 1
MANIFEST = "run.json"
_KEYS = ["format_version", "game", "game_version", "options", "config"]
_FLAGS = ["steps", "seed", "opponents"]


def manifest_of(game: Game, config: Config) -> Json:
    return {
        "format_version": FORMAT_VERSION,
        **identity_of(game),
        "versions": versions_with("torch", "stable-baselines3", "sb3-contrib"),
        "command": command_for(game, config),
        "config": dataclasses.asdict(config),
    }


def read_manifest(folder: Path) -> tuple[Game, Config]:
    path = folder / MANIFEST
    if not path.is_file():
        raise ValueError(f"{folder} is not a run's folder: it has no {MANIFEST}")
    with reading(path, "a run's manifest"):
        manifest = checked_format(parse_json(read_text(path, megabytes=1)), FORMAT_VERSION)
        checks.keys("the manifest", manifest, _KEYS, optional=["versions", "command"])
        game = stored_game(manifest)
        return game, config_for(game, checks.mapping("config", manifest["config"]))


def command_for(game: Game, config: Config) -> str:
    """The command that trains these weights."""
    words = ["runnerup", "train", game.name, "--steps", str(config.steps), "--seed"]
    words += [str(config.seed), "--opponents", *config.opponents]
    words += as_flags("--option", changed_options(game))
    changed = changes(dataclasses.asdict(config_for(game, {})), dataclasses.asdict(config))
    words += as_flags("--set", {key: changed[key] for key in changed if key not in _FLAGS})
    return shlex.join(words)
