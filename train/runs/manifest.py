"""`run.json`: what a run is. It is written before the run starts, and again if it is extended."""

import hashlib
import warnings
from pathlib import Path
from typing import Any

from runnerup.agents.baselines import BASIC
from runnerup.agents.naming.files import AgentFile, TrustedFile, content_of
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.reading import checked_format, parse_json, read_json, read_text, reading
from runnerup.base.text import as_command
from runnerup.envs.catalogue import stored_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import (
    TRAINING_PACKAGES,
    as_flags,
    changed_options,
    changes,
    identity_of,
    versions_with,
)
from runnerup.train.learner.trainer import Experiment
from runnerup.train.recipes import fitted, recipes_of, settings_for
from runnerup.train.settings import Settings, validated

FORMAT_VERSION = 2
MANIFEST = "run.json"
_KEYS = ["format_version", "game", "game_version", "options", "config"]
_FLAGS = ["recipe", "steps", "seed", "opponents"]


def manifest_of(experiment: Experiment) -> Json:
    return {
        "format_version": FORMAT_VERSION,
        **identity_of(experiment.game),
        "versions": versions_with(*TRAINING_PACKAGES),
        "command": command_for(experiment),
        "config": experiment.settings.as_json(),
        "files": _digests(experiment),
        "held_out": experiment.held_out,
    }


def held_out_of(folder: Path) -> list[str]:
    """As it was when the run began: its files may be gone by now."""
    return [*map(str, _stored(folder).get("held_out", []))]


def _stored(folder: Path) -> Any:
    return read_json(folder / MANIFEST, "a run's manifest", megabytes=1)


def warn_of_changed_files(folder: Path, experiment: Experiment) -> None:
    stored = _stored(folder).get("files", {})
    for name, digest in _digests(experiment).items():
        if stored.get(name, digest) != digest:
            warnings.warn(
                f"{name} has changed since {folder} began, so its command won't repeat this run",
                stacklevel=3,
            )


def _digests(experiment: Experiment) -> dict[str, str]:
    return {
        name: hashlib.sha256(content_of(source)).hexdigest()
        for name, source in experiment.agents.items()
        if isinstance(source, AgentFile)
    }


def read_manifest(folder: Path) -> tuple[Game, Settings]:
    path = folder / MANIFEST
    if not path.is_file():
        raise ValueError(f"{folder} is not a run's folder: it has no {MANIFEST}")
    with reading(path, "a run's manifest"):
        manifest = checked_format(parse_json(read_text(path, megabytes=1)), FORMAT_VERSION)
        checks.keys(
            "the manifest", manifest, _KEYS, optional=["versions", "command", "files", "held_out"]
        )
        checks.items("held_out", manifest.get("held_out", []), 0, 1000)
        checks.mapping("files", manifest.get("files", {}))
        game, stored = stored_game(manifest), checks.mapping("config", manifest["config"])
        if manifest["format_version"] == 1:  # There was one recipe, and it had no name.
            return game, settings_for(game, {**stored, "recipe": BASIC})
        return game, fitted(game, validated(stored))


def command_for(experiment: Experiment) -> str:
    """The command that trains these weights. It leans on no default that a release may change."""
    game, settings = experiment.game, experiment.settings
    recipe = settings.recipe if settings.recipe in recipes_of(game) else BASIC
    words = ["runnerup", "train", game.id, "--recipe", recipe, "--steps", str(settings.steps)]
    words += ["--seed", str(settings.seed), "--opponents", *settings.opponents]
    words += as_flags("--option", changed_options(game))
    changed = changes(settings_for(game, {"recipe": recipe}).as_json(), settings.as_json())
    changed["greedy"] = settings.greedy
    words += as_flags("--set", {key: changed[key] for key in changed if key not in _FLAGS})
    if any(isinstance(each, TrustedFile) for each in experiment.agents.values()):
        words.append("--trust")
    return as_command(words)
