"""The file that holds a trained policy, and the ones that come with the package."""

import itertools
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from runnerup.agents.policies.network import Layer, Network, NetworkAgent, network_sizes
from runnerup.base import checks
from runnerup.base.archives import read_archive, write_archive
from runnerup.base.arrays import Json
from runnerup.base.reading import reading
from runnerup.envs.catalogue import CATALOGUE
from runnerup.envs.core.game import Game
from runnerup.envs.core.provenance import identity_of

FORMAT_VERSION = 1
FILE_IN_RUN = "agent.npz"
SHIPPED = Path(__file__).parents[1] / "weights"
_KEYS = ["format_version", "game", "game_version", "options", "fits_any", "policy", "greedy"]


class _MisfitError(ValueError):
    """Sound weights, but for another game or other options."""


def save_weights(path: Path, agent: NetworkAgent, game: Game, made_by: str) -> None:
    header = {
        "format_version": FORMAT_VERSION,
        **identity_of(game),
        "fits_any": game._options_drawn_anew(),
        "policy": agent.network.policy,
        "greedy": agent.greedy,
        "made_by": made_by,
    }
    write_archive(path, header, arrays_of(agent.network))


def load_weights(path: Path, game: Game) -> NetworkAgent:
    """The agent in the file, if it was trained for this game and these options."""
    with reading(path, "weights"):
        if is_sb3_file(path):
            raise ValueError(
                "it is a Stable-Baselines3 model, and loading one runs whatever code it holds. If "
                "you trust it, pass --trust, or in Python runnerup.train.TrustedModel(path)"
            )
        header, arrays = read_archive(path, FORMAT_VERSION)
        _check_header(header)
        misfit = _misfit(header, arrays, game)
        if misfit is None:
            network = network_from(arrays, header["policy"], game)
            return NetworkAgent(network, checks.flag("greedy", header["greedy"]))
    raise _MisfitError(f"{path} was trained for {misfit}")


def is_sb3_file(path: Path) -> bool:
    try:
        with reading(path, "a zip file"), zipfile.ZipFile(path) as archive:
            return "policy.pth" in archive.namelist()
    except (ValueError, OSError):  # Reading it as weights will say what is wrong.
        return False


def shipped_agent(game: Game) -> NetworkAgent:
    """The agent `ppo`."""
    # Files for one set of options come before those that fit any value of an option.
    paths = sorted(SHIPPED.glob(f"{game.name}-*.npz"))
    for_these_players = [path for path in paths if path.stem.endswith(f"-{game.num_players}p")]
    for path in for_these_players or paths:
        try:
            return load_weights(path, game)
        except _MisfitError as error:
            misfit = str(error).replace(str(path), path.name)
    raise ValueError(
        f"ppo has no weights for these options ({misfit}): make your own with runnerup train"
    )


def arrays_of(network: Network) -> dict[str, Any]:
    return {
        f"{part}_{index}": getattr(layer, part)
        for index, layer in enumerate(network.layers)
        for part in ("weights", "biases")
    }


def network_from(arrays: dict[str, Any], policy: str, game: Game) -> Network:
    layers: list[Layer] = []
    width, outputs = network_sizes(policy, game)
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
    if not layers or width != outputs:
        raise ValueError(f"its layers don't end in {outputs} outputs")
    network = Network(policy, layers)
    checks.keys("the archive", arrays, arrays_of(network))
    return network


def _check_header(header: Json) -> None:
    checks.keys("the header", header, _KEYS, optional=["made_by"])
    header["game"] = checks.named("game", header["game"], CATALOGUE)
    checks.integer("game_version", header["game_version"], 0, checks.MAX_SEED)
    checks.items(
        "fits_any", header["fits_any"], 0, len(checks.mapping("options", header["options"]))
    )


def _misfit(header: Json, arrays: dict[str, Any], game: Game) -> str | None:
    if (header["game"], header["game_version"]) != (game.name, game.version):
        return f"{header['game']}-v{header['game_version']}, not {game.name}-v{game.version}"
    trained = checks.keys("options", header["options"], [], optional=game.options)
    if game._options_with_decisions():
        return None  # Nothing is ever decided, so any weights will do.
    same_size = arrays["weights_0"].shape[:1] == network_sizes(header["policy"], game)[:1]
    for key, value in game.options.items():
        # An option that a later release adds is missing from older files.
        if trained.get(key, value) == value or (key in header["fits_any"] and same_size):
            continue
        if key in header["fits_any"]:
            return (
                f"any {key} as long as {key}={checks.shown(trained[key])} makes, but not this one"
            )
        return f"{key}={checks.shown(trained[key])}, not {key}={checks.shown(value)}"
    return None
