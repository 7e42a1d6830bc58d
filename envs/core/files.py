"""Writing results: atomically, never over older ones, and with what made them."""

import importlib.metadata
import json
import os
import platform
import secrets
from pathlib import Path

from runnerup.envs.core import checks
from runnerup.envs.core.arrays import Json
from runnerup.envs.core.game import Game


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def drafts_in(folder: Path) -> list[Path]:
    """What writes that were killed have left behind."""
    return list(folder.glob(f".*.{'[0-9a-f]' * 8}.tmp"))


def write_json(path: Path, content: Json) -> None:
    write_atomically(path, f"{json.dumps(content, indent=2)}\n".encode())


def checked_format(content: object, version: int) -> Json:
    found = content.get("format_version") if isinstance(content, dict) else None
    if not isinstance(content, dict) or found != version:
        raise ValueError(
            f"its format version is {checks.shown(found)}, and this runnerup reads {version}"
        )
    return content


def claim_folder(folder: Path) -> None:
    """Make a folder for new results, refusing one that already holds anything."""
    if folder.exists() and (not folder.is_dir() or {*folder.iterdir()} - {*drafts_in(folder)}):
        raise ValueError(f"{folder} already exists and is not an empty folder: choose another")
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise ValueError(f"{folder} can't be written to")


def provenance(game: Game, *more_packages: str) -> Json:
    packages = ["runnerup", "numpy", "numba", *more_packages]
    versions = {package: importlib.metadata.version(package) for package in packages}
    return {
        "game": game.name,
        "game_version": game.version,
        "options": game.options,
        "versions": {"python": platform.python_version(), **versions},
    }
