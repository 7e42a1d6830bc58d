"""The file that holds a trained policy: plain arrays in a `.npz`, with nothing pickled."""

import io
import itertools
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from runnerup.agents.network import Layer, NetworkAgent
from runnerup.envs.core import checks
from runnerup.envs.core.files import write_atomically
from runnerup.envs.core.game import Game

FORMAT_VERSION = 1
FILE_IN_RUN = "agent.npz"
MAX_MEGABYTES = 256
_HEADER_KEYS = ["format_version", "game", "game_version", "options", "made_by"]
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError, ValueError)


def save_weights(path: Path, agent: NetworkAgent, game: Game, made_by: str) -> None:
    header = {
        "format_version": FORMAT_VERSION,
        "game": game.name,
        "game_version": game.version,
        "options": game.options,
        "made_by": made_by,
    }
    arrays: dict[str, Any] = {"header": np.array(json.dumps(header))}
    for index, layer in enumerate(agent.layers):
        arrays |= {f"weights_{index}": layer.weights, f"biases_{index}": layer.biases}
    content = io.BytesIO()
    np.savez_compressed(content, **arrays)
    write_atomically(path, content.getvalue())


def load_weights(path: Path, game: Game) -> NetworkAgent:
    """The agent in the file, if it was trained for exactly this game and these options."""
    try:
        arrays = _read_arrays(path)
        header = _checked_header(arrays)
        mismatch = _mismatch(header, game)
        if mismatch is None:
            return NetworkAgent(_checked_layers(arrays, game))
    except _DAMAGE as error:
        raise ValueError(f"{path} can't be read as weights: {error}") from error
    raise ValueError(f"{path} was trained for {mismatch}")


def _read_arrays(path: Path) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_MEGABYTES * 2**20:
            raise ValueError(f"it unpacks to more than the limit of {MAX_MEGABYTES} MB")
        return {
            name.removesuffix(".npy"): np.lib.format.read_array(
                io.BytesIO(archive.read(name)), allow_pickle=False
            )
            for name in archive.namelist()
        }


def _checked_header(arrays: dict[str, Any]) -> dict[str, Any]:
    if "header" not in arrays:
        raise ValueError("it has no header")
    header = json.loads(str(arrays["header"]))
    version = header.get("format_version") if isinstance(header, dict) else None
    if version != FORMAT_VERSION:
        raise ValueError(
            f"its format version is {checks.shown(version)}, "
            f"and this release of runnerup reads {FORMAT_VERSION}"
        )
    checks.keys("its header", header, _HEADER_KEYS)
    if not isinstance(header["options"], dict):
        raise ValueError("its options are not a mapping")
    return dict(header)


def _mismatch(header: dict[str, Any], game: Game) -> str | None:
    if (header["game"], header["game_version"]) != (game.name, game.version):
        return f"{header['game']}-v{header['game_version']}, not {game.name}-v{game.version}"
    for key, value in game.options.items():
        # An option that a later release adds is missing from older files.
        if header["options"].get(key, value) != value:
            trained, asked = checks.shown(header["options"][key]), checks.shown(value)
            return f"{key}={trained}, not {key}={asked}"
    return None


def _checked_layers(arrays: dict[str, Any], game: Game) -> list[Layer]:
    layers: list[Layer] = []
    width = game.observation_size
    for index in itertools.count():
        weights, biases = arrays.get(f"weights_{index}"), arrays.get(f"biases_{index}")
        if weights is None or biases is None:
            break
        if biases.ndim != 1 or weights.shape != (width, len(biases)):
            raise ValueError(f"layer {index} has shape {weights.shape}, but {width} inputs")
        if not all(
            part.dtype.kind == "f" and np.isfinite(part).all() for part in (weights, biases)
        ):
            raise ValueError(f"layer {index} holds something other than finite numbers")
        layers.append(Layer(weights, biases))
        width = len(biases)
    if not layers or width != game.num_actions:
        raise ValueError(f"its layers don't end in the game's {game.num_actions} actions")
    return layers
