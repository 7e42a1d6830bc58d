"""`run.json`: what a run is. It is written before the run starts, and again if that changes."""

import dataclasses
import inspect
from pathlib import Path

from runnerup.agents.baselines import BASIC
from runnerup.agents.naming.catalogue import word_for
from runnerup.base import checks
from runnerup.base.arrays import Json
from runnerup.base.importing import already_imported, import_paths_in
from runnerup.base.reading import checked_format, parse_json, read_text, reading
from runnerup.base.source_files import OWN_FILE, digests_of_module
from runnerup.base.text import as_command, as_flags
from runnerup.base.versions import TRAINING_PACKAGES, versions_with
from runnerup.base.writing import write_json
from runnerup.envs.catalogue import stored_game
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import changed_options, changes, identity_of
from runnerup.train.learners.catalogue import validated
from runnerup.train.recipes import fitted, recipes_of, settings_for
from runnerup.train.runs.experiments import Experiment
from runnerup.train.runs.migrations import migrated_manifest
from runnerup.train.settings import PPO, Settings

FORMAT_VERSION = 3
MANIFEST = "run.json"
_KEYS = ["format_version", "game", "game_version", "options", "config", "files", "held_out"]
_FLAGS = ["learner", "recipe", "steps", "seed", "opponents"]


@dataclasses.dataclass(frozen=True)
class Manifest:
    """As it is stored. Reading one imports nothing."""

    path: Path
    game: Game
    config: Json
    files: Json  # The digests of the files and modules that the settings name, as the run began.
    held_out: list[str]

    def settings(self) -> Settings:
        """This imports the learner."""
        with reading(self.path, "a run's manifest"):
            return fitted(self.game, validated(self.config))

    def changed_files(self, experiment: Experiment) -> list[str]:
        now = _digests(experiment)
        return [name for name in now if self.files.get(name, now[name]) != now[name]]


def write_manifest(folder: Path, experiment: Experiment, earlier: Manifest | None = None) -> None:
    """An `earlier` one knows of files that may be gone by now."""
    files, held_out = (earlier.files, earlier.held_out) if earlier else ({}, [])
    manifest = {
        "format_version": FORMAT_VERSION,
        **identity_of(experiment.game),
        "versions": versions_with(*TRAINING_PACKAGES),
        "command": command_for(experiment),
        "config": experiment.settings.as_json(),
        "files": _digests(experiment) | files,
        "held_out": sorted({*held_out, *experiment.held_out}),
    }
    write_json(folder / MANIFEST, manifest)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise ValueError(f"{folder} is not a run's folder: it has no {MANIFEST}")
    with reading(path, "a run's manifest"):
        stored = checked_format(parse_json(read_text(path, megabytes=1)), FORMAT_VERSION)
        manifest = migrated_manifest(stored)
        checks.keys("the manifest", manifest, _KEYS, optional=["versions", "command"])
        held_out = [*map(str, checks.items("held_out", manifest["held_out"], 0, 1000))]
        return Manifest(
            path, stored_game(manifest), manifest["config"], manifest["files"], held_out
        )


def _digests(experiment: Experiment) -> dict[str, str]:
    digests = {name: spec.digest for name, spec in experiment.agents.items() if spec.digest}
    for path in import_paths_in(experiment.settings.as_json()):
        module = getattr(inspect.getmodule(already_imported(path)), "__name__", "")
        for file, digest in digests_of_module(module).items():
            digests[path if file == OWN_FILE else file] = digest
    return digests


def command_for(experiment: Experiment) -> str:
    """The command that trains these weights. It names the defaults that matter most."""
    game, settings, specs = experiment.game, experiment.settings, experiment.agents
    recipe = settings.recipe if settings.recipe in recipes_of(game) else BASIC
    opponents = [word_for(specs[name]) if name in specs else name for name in settings.opponents]
    words = ["runnerup", "train", game.id]
    words += [] if settings.learner == PPO else ["--learner", settings.learner]
    words += ["--recipe", recipe, "--steps", str(settings.steps), "--seed", str(settings.seed)]
    words += ["--opponents", *opponents, *as_flags("--option", changed_options(game))]
    usual = settings_for(game, {"recipe": recipe, "learner": settings.learner})
    changed = changes(usual.as_json(), settings.as_json()) | {"greedy": settings.greedy}
    words += as_flags("--set", {key: changed[key] for key in changed if key not in _FLAGS})
    if any(spec.trusted for spec in specs.values()):
        words.append("--trust")
    return as_command(words)
