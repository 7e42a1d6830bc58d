"""The trained agents that come with a game."""

import functools
from pathlib import Path

from runnerup.agents.baselines import baselines_of
from runnerup.agents.policies.agent import NetworkAgent
from runnerup.agents.policies.weights_file import read_weights, weights_in
from runnerup.envs.core.agent import DeclinedError
from runnerup.envs.core.game import Game

SHIPPED = Path(__file__).with_name("weights")


def shipped_agent(name: str, game: Game) -> NetworkAgent:
    return _shipped(name, game).twin()


@functools.lru_cache(maxsize=64)  # A match makes an agent for each seat and rotation.
def _shipped(name: str, game: Game) -> NetworkAgent:
    folder = baselines_of(game).weights
    # Files for one set of options come before those that fit any value of an option.
    paths = sorted(_folder_of(name, Path(folder)).glob(f"{game.name}-*.npz")) if folder else []
    for_these_players = [path for path in paths if path.stem.endswith(f"-{game.num_players}p")]
    lack = game.name
    for path in for_these_players or paths:
        try:
            return weights_in(read_weights(path), path, game)
        except DeclinedError as error:
            lack = f"these options ({str(error).replace(str(path), path.name)})"
    raise DeclinedError(f"{name} has no weights for {lack}: make your own with runnerup train")


def _folder_of(name: str, weights: Path) -> Path:
    if name == "ppo":
        return weights
    return weights / (name if (weights / name).is_dir() else "selfplay")
